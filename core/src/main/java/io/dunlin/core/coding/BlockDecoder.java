package io.dunlin.core.coding;

import static io.dunlin.core.coding.BlockCode.MAX_SOURCES;
import static io.dunlin.core.coding.BlockCode.OVERHEAD_BYTES;

import io.dunlin.core.wire.MalformedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Recovers the lost sources of one {@link BlockCode} block, by incremental Gaussian elimination.
 * Sources and repair rows come in any order. A source that was not added goes to {@code recovered}
 * once, as soon as it is determined; the consumer must leave that array as it is.
 *
 * <p>After a {@link MalformedException} the decoder is still usable and keeps its sources. If the
 * consumer throws, other determined sources wait until something new is added.
 */
public final class BlockDecoder {
  private final byte[][] sources = new byte[MAX_SOURCES][];
  private long knownMask;

  /** Independent equations in unknown sources. Each one's pivot occurs in no other. */
  private final List<Equation> pending = new ArrayList<>();

  private static final class Equation {
    final byte[] coefficients = new byte[MAX_SOURCES];
    final Symbol sum;
    int pivot;

    Equation(Symbol sum) {
      this.sum = sum;
    }

    int coefficient(int index) {
      return coefficients[index] & 0xff;
    }

    /** The first unknown at or after an index, or -1. */
    int nextUnknown(int from) {
      for (int i = from; i < MAX_SOURCES; i++) {
        if (coefficients[i] != 0) {
          return i;
        }
      }
      return -1;
    }

    void substitute(int index, byte[] source) {
      if (coefficients[index] != 0) {
        sum.addSource(source, coefficient(index));
        coefficients[index] = 0;
      }
    }

    void eliminatePivotOf(Equation other) {
      int factor = Gf256.divide(coefficient(other.pivot), other.coefficient(other.pivot));
      if (factor != 0) {
        Gf256.multiplyAdd(coefficients, other.coefficients, MAX_SOURCES, factor);
        sum.add(other.sum, factor);
      }
    }

    boolean isSolved() {
      return nextUnknown(0) == pivot && nextUnknown(pivot + 1) < 0;
    }
  }

  public boolean has(int index) {
    if (index < 0 || index >= MAX_SOURCES) {
      throw new MalformedException("source index out of range");
    }
    return (knownMask & (1L << index)) != 0;
  }

  public byte @Nullable [] source(int index) {
    return has(index) ? sources[index] : null;
  }

  /** How many sources are held, added or recovered. */
  public int known() {
    return Long.bitCount(knownMask);
  }

  /** The sources held, plus the independent rows that wait for more. */
  public int rank() {
    return known() + pending.size();
  }

  /** Keeps the array, which must not change afterwards. Ignores a source that is already held. */
  public void addSource(int index, byte[] source, Consumer<byte[]> recovered) {
    if (has(index)) {
      return;
    }
    BlockCode.checkSourceLength(source.length);
    hold(index, source);
    if (pending.isEmpty()) {
      return;
    }
    Equation lostPivot = null;
    for (Equation equation : pending) {
      equation.substitute(index, source);
      if (equation.pivot == index) {
        lostPivot = equation;
      }
    }
    if (lostPivot != null) {
      pending.remove(lostPivot);
      admit(lostPivot);
    }
    releaseSolved(recovered);
  }

  /** Adds a row over the first {@code count} sources. May keep and change the array. */
  public void addRepair(int row, int count, byte[] symbol, Consumer<byte[]> recovered) {
    BlockCode.checkRow(row, count);
    BlockCode.checkSourceLength(symbol.length - OVERHEAD_BYTES);
    if (Long.numberOfTrailingZeros(~knownMask) >= count) {
      return;
    }
    Equation equation = new Equation(new Symbol(symbol));
    byte[] heldFactors = new byte[count];
    for (int i = 0; i < count; i++) {
      if (!has(i)) {
        equation.coefficients[i] = BlockCode.coefficient(row, i);
      } else if (sources[i].length <= symbol.length - OVERHEAD_BYTES) {
        heldFactors[i] = BlockCode.coefficient(row, i);
      } else {
        throw new MalformedException("repair row shorter than a source that it covers");
      }
    }
    equation.sum.add(new Symbol(Arrays.asList(sources), heldFactors, count), 1);
    for (Equation other : pending) {
      equation.eliminatePivotOf(other);
    }
    admit(equation);
    releaseSolved(recovered);
  }

  private void hold(int index, byte[] source) {
    sources[index] = source;
    knownMask |= 1L << index;
  }

  /** Takes in an equation that is free of the others' pivots, unless nothing is left of it. */
  private void admit(Equation equation) {
    equation.pivot = equation.nextUnknown(0);
    if (equation.pivot >= 0) {
      for (Equation other : pending) {
        other.eliminatePivotOf(equation);
      }
      pending.add(equation);
    }
  }

  /** Lowest index first. The state is whole at each call, so the consumer may call back in. */
  private void releaseSolved(Consumer<byte[]> recovered) {
    for (Equation solved = lowestSolved(); solved != null; solved = lowestSolved()) {
      pending.remove(solved);
      byte[] source;
      try {
        source = solved.sum.toSource(solved.coefficient(solved.pivot));
      } catch (MalformedException e) {
        // Whichever row was bad has been mixed into the others.
        pending.clear();
        throw e;
      }
      hold(solved.pivot, source);
      recovered.accept(source);
    }
  }

  private @Nullable Equation lowestSolved() {
    Equation lowest = null;
    for (Equation equation : pending) {
      if ((lowest == null || equation.pivot < lowest.pivot) && equation.isSolved()) {
        lowest = equation;
      }
    }
    return lowest;
  }
}
