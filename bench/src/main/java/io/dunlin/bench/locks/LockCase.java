package io.dunlin.bench.locks;

/** In the order in which they run. */
enum LockCase {
  UNCONTENDED("uncontended", false, 0),
  CONTENDED("contended", true, 0),
  UNCONTENDED_LOSSY("uncontended-10loss", false, 0.1),
  CONTENDED_LOSSY("contended-10loss", true, 0.1);

  final String label;

  /** Whether all members ask at once, or else each has the lock to itself for a while. */
  final boolean contended;

  final double loss;

  LockCase(String label, boolean contended, double loss) {
    this.label = label;
    this.contended = contended;
    this.loss = loss;
  }
}
