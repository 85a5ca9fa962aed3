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
 * <p>Elimination works on coefficients alone. The bytes are touched once for each source that is
 * recovered, so the cost does not grow with the square of the loss.
 *
 * <p>After a {@link MalformedException} the decoder is still usable and keeps its sources. If the
 * consumer throws, other determined sources wait until something new is added.
 */
public final class BlockDecoder {
  /** The sources, then the rows. Each row that is kept raises the rank, so there is room. */
  private static final int MAX_TERMS = 2 * MAX_SOURCES;

  private final Symbol[] terms = new Symbol[MAX_TERMS];
  private int termCount = MAX_SOURCES;
  private long knownMask;

  /** Independent equations. Each one's pivot is an unknown source that occurs in no other. */
  private final List<Equation> pending = new ArrayList<>();

  /** Says that the terms, each times its coefficient, add up to zero. */
  private final class Equation {
    final byte[] coefficients = new byte[MAX_TERMS];
    int pivot;

    int coefficient(int index) {
      return coefficients[index] & 0xff;
    }

    /** The first unknown after an index, or -1. */
    int unknownAfter(int index) {
      long unknown = index == MAX_SOURCES - 1 ? 0 : ~knownMask & (-1L << (index + 1));
      for (; unknown != 0; unknown &= unknown - 1) {
        if (coefficients[Long.numberOfTrailingZeros(unknown)] != 0) {
          return Long.numberOfTrailingZeros(unknown);
        }
      }
      return -1;
    }

    void eliminatePivotOf(Equation other) {
      int factor = Gf256.divide(coefficient(other.pivot), other.coefficient(other.pivot));
      Gf256.multiplyAdd(coefficients, other.coefficients, termCount, factor);
    }

    boolean isSolved() {
      return unknownAfter(pivot) < 0 && unknownAfter(-1) == pivot;
    }

    byte[] solve() {
      byte[] factors = new byte[termCount];
      Gf256.multiplyAdd(factors, coefficients, termCount, Gf256.divide(1, coefficient(pivot)));
      factors[pivot] = 0;
      return Symbol.sum(Arrays.asList(terms), factors).toSource();
    }
  }

  public boolean has(int index) {
    if (index < 0 || index >= MAX_SOURCES) {
      throw new MalformedException("source index out of range");
    }
    return (knownMask & (1L << index)) != 0;
  }

  public byte @Nullable [] source(int index) {
    return has(index) ? terms[index].body() : null;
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
    hold(index, source);
    if (pending.isEmpty()) {
      return;
    }
    for (Equation equation : pending) {
      if (equation.pivot == index) {
        pending.remove(equation);
        admit(equation);
        break;
      }
    }
    releaseSolved(recovered);
  }

  /** Adds a row over the first {@code count} sources. */
  public void addRepair(int row, int count, byte[] symbol, Consumer<byte[]> recovered) {
    BlockCode.checkRow(row, count);
    BlockCode.checkSourceLength(symbol.length - OVERHEAD_BYTES);
    if (Long.numberOfTrailingZeros(~knownMask) >= count) {
      return;
    }
    Equation equation = new Equation();
    for (int i = 0; i < count; i++) {
      if (has(i) && terms[i].body().length > symbol.length - OVERHEAD_BYTES) {
        throw new MalformedException("repair row shorter than a source that it covers");
      }
      equation.coefficients[i] = BlockCode.coefficient(row, i);
    }
    pending.forEach(equation::eliminatePivotOf);
    if (equation.unknownAfter(-1) >= 0) {
      equation.coefficients[termCount] = 1;
      terms[termCount++] = Symbol.decode(symbol);
      admit(equation);
    }
    releaseSolved(recovered);
  }

  private void hold(int index, byte[] source) {
    terms[index] = Symbol.ofSource(source);
    knownMask |= 1L << index;
  }

  /** Takes in an equation that is free of the others' pivots, unless nothing is left of it. */
  private void admit(Equation equation) {
    equation.pivot = equation.unknownAfter(-1);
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
        source = solved.solve();
      } catch (MalformedException e) {
        // Whichever row was bad has been mixed into the others.
        pending.clear();
        termCount = MAX_SOURCES;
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
