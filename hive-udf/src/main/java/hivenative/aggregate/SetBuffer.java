package hivenative.aggregate;

import hivenative.kernel.KernelException;
import hivenative.kernel.SetStore;
import java.util.function.ObjIntConsumer;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.AbstractAggregationBuffer;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.AggregationType;

/**
 * One group's set. All of its state is reachable from here, since Spark hands a buffer from one
 * evaluator to another.
 */
@AggregationType(estimable = true)
public class SetBuffer extends AbstractAggregationBuffer {
  /** This object, its loan, and the native table's entry: what only Hive's flushing can free. */
  static final int FIXED_SIZE = 128;

  /** An empty value is the partial of the empty set, so an unused buffer needs no native call. */
  private static final byte[] NO_KEYS = {};

  private static final int MOST_COUNTS_PAST_BUDGET = 3;

  private BufferSets sets;
  private int set;

  /** Whether the native set may have keys. */
  private boolean inUse;

  /** The keys while the native set is not in use, as a partial. */
  private byte[] packed = NO_KEYS;

  private boolean counted;
  private long count;
  private long counts;

  SetBuffer() {}

  /** The buffer's set among {@code target}, about to be added to. */
  final int setIn(BufferSets target) throws HiveException {
    counted = false;
    if (inUse && sets == target) {
      return set;
    }
    if (sets != target) {
      if (inUse) {
        keepOnHeap(sets.partialOf(set));
      }
      sets = target;
      set = target.lendTo(this);
    }
    inUse = true;
    if (packed != NO_KEYS) {
      target.addPartial(set, packed, 0, packed.length);
      packed = NO_KEYS;
    }
    return set;
  }

  /**
   * The keys as a partial. Engines drop a buffer after this call and never say so, so a tiny set
   * moves to the Java heap, where the collector sees it. Larger ones would fill the heap while Hive
   * still holds all buffers of a flush; they stay within our budget until they are garbage.
   */
  final byte[] partial() throws HiveException {
    byte[] partial = inUse ? sets.partialOf(set) : packed;
    if (inUse && partial.length <= FIXED_SIZE) {
      keepOnHeap(partial);
    }
    return partial;
  }

  private void keepOnHeap(byte[] partial) {
    packed = partial;
    sets.flushed().reset(set);
    inUse = false;
  }

  /** The exact number of keys. The buffer can be added to afterwards, as windows do. */
  public final long count() throws HiveException {
    if (!counted && (inUse || packed != NO_KEYS)) {
      setIn(sets);
      SetStore store = sets.flushed();
      count = store.count(set);
      // Every count of such a set reads it all from disk, so a running window would never end.
      if (++counts > MOST_COUNTS_PAST_BUDGET && store.isSpilled(set)) {
        throw new KernelException(
            "a window's distinct keys do not fit the memory budget. Raise hivenative.memory.mb");
      }
      counted = true;
    }
    return count;
  }

  /** Hands over the store and the set's number in it, unless the buffer has never had a key. */
  public final void read(ObjIntConsumer<SetStore> reader) throws HiveException {
    if (inUse || packed != NO_KEYS) {
      setIn(sets);
      reader.accept(sets.flushed(), set);
    }
  }

  /** Empties the set. */
  public final void reset() {
    if (inUse && sets.isOpen()) {
      sets.flushed().reset(set);
    }
    inUse = false;
    packed = NO_KEYS;
    counted = false;
    count = 0;
    counts = 0;
  }

  /** Keys are left out: they spill at our own budget, and are not on Hive's heap. */
  @Override
  public final int estimate() {
    return FIXED_SIZE;
  }
}
