package hivenative.sets;

import hivenative.kernel.Slice;
import hivenative.kernel.StoredSets;
import hivenative.kernel.StoredSets.Operator;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.AbstractAggregationBuffer;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.AggregationType;

/**
 * One group's union or intersection. Sets wait until there are enough to combine at once, and their
 * result then waits among others of its generation, as the digits of a counter carry. So a key is
 * rewritten only a few times, however many sets there are.
 */
@AggregationType(estimable = true)
class SetPile extends AbstractAggregationBuffer {
  static final int FIXED_SIZE = 96;
  private static final int SIZE_OF_SLICE = 56;

  private final List<Slice> waiting = new ArrayList<>(2);
  private long added;

  /** Those of the first evaluator to add a set: Spark hands a buffer from one to another. */
  private Workbench bench;

  private Operator operator;

  /** All sets so far, once they have been asked for. Nothing waits while it is set. */
  private byte[] result;

  /** Copies a set that is not trusted. */
  final void add(Workbench where, Operator how, Slice set) {
    addResult(where, how);
    pile(set, true);
  }

  /** Keeps a set that a kernel has just written. */
  final void addChecked(Workbench where, Operator how, byte[] set) {
    addResult(where, how);
    if (waiting.isEmpty()) {
      result = set;
    } else {
      pile(Slice.of(set), false);
    }
  }

  private void addResult(Workbench where, Operator how) {
    if (waiting.isEmpty()) {
      bench = where;
      operator = how;
    }
    if (result != null) {
      pile(Slice.of(result), false);
      result = null;
    }
  }

  private void pile(Slice set, boolean borrowed) {
    waiting.add(bench.hold(set, borrowed));
    for (long n = ++added; n % StoredSets.MOST_OPERANDS == 0; n /= StoredSets.MOST_OPERANDS) {
      carry();
    }
  }

  private void carry() {
    Slice combined = Slice.of(combineNewest());
    waiting.add(bench.hold(combined, false));
  }

  private byte[] combineNewest() {
    int first = Math.max(0, waiting.size() - StoredSets.MOST_OPERANDS);
    List<Slice> newest = waiting.subList(first, waiting.size());
    byte[] combined = bench.kernel().combine(operator, newest);
    newest.forEach(bench::release);
    newest.clear();
    return combined;
  }

  /** Null if no set was added. More can be added afterwards, as windows do. */
  final byte[] result() {
    while (waiting.size() > StoredSets.MOST_OPERANDS) {
      carry();
    }
    if (!waiting.isEmpty()) {
      result = combineNewest();
      added = 0;
    }
    return result;
  }

  /** Forgets all sets. */
  public final void reset() {
    waiting.forEach(set -> bench.release(set));
    waiting.clear();
    added = 0;
    result = null;
  }

  @Override
  public final int estimate() {
    long bytes = FIXED_SIZE + (result == null ? 0 : result.length);
    for (Slice set : waiting) {
      bytes += SIZE_OF_SLICE + (set.isOnHeap() ? set.length() : 0);
    }
    return (int) Math.min(bytes, Integer.MAX_VALUE);
  }
}
