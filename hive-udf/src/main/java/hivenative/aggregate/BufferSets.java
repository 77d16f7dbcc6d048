package hivenative.aggregate;

import hivenative.kernel.BatchReceiver;
import hivenative.kernel.ByteWriter;
import hivenative.kernel.Column;
import hivenative.kernel.KernelException;
import hivenative.kernel.SetStore;
import hivenative.keys.KeyColumns;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * The native sets behind one aggregate's buffers. Rows and partials wait here until they fill a
 * batch, or until a set is read.
 *
 * <p>Engines drop buffers without notice, so a set is only lent to its buffer: it is emptied and
 * lent again once the buffer is garbage. When all buffers are garbage, so is this object.
 */
final class BufferSets {
  /** Hive and Tez copy a value several times on a heap that is seldom large. */
  private static final long LARGEST_PARTIAL =
      Math.min(1L << 30, Runtime.getRuntime().maxMemory() / 6);

  private final SetStore store = new SetStore();
  private final ReferenceQueue<SetBuffer> dropped = new ReferenceQueue<>();
  private final List<Loan> loans = new ArrayList<>();
  private final Queue<Loan> returned = new ArrayDeque<>();

  private final KeyColumns keys;
  private final int[] keySets = new int[Column.CAPACITY];
  private final Column[] partials = {new Column(true)};
  private final int[] partialSets = new int[Column.CAPACITY];
  private int partialCount;
  private final PartialReceiver written = new PartialReceiver();

  /** An aggregate that only merges has no key types. */
  BufferSets(List<TypeInfo> keyTypes) {
    keys = new KeyColumns(keyTypes);
  }

  boolean isOpen() {
    return store.isOpen();
  }

  void close() {
    store.close();
  }

  /** Returns the number of an empty set. */
  int lendTo(SetBuffer buffer) {
    for (Loan ended = (Loan) dropped.poll(); ended != null; ended = (Loan) dropped.poll()) {
      flushed().reset(ended.set);
      returned.add(ended);
    }
    if (returned.isEmpty()) {
      loans.add(new Loan(buffer, loans.size()));
      return loans.size() - 1;
    }
    int set = returned.remove().set;
    loans.set(set, new Loan(buffer, set));
    return set;
  }

  void addKey(int set, Object[] values, ObjectInspector[] inspectors) {
    keySets[keys.rows()] = set;
    if (keys.append(values, inspectors)) {
      flushed();
    }
  }

  /** Adds a whole batch, whose row {@code i} belongs to {@code sets[i]}. */
  void addKeys(KeyColumns batch, int[] sets) {
    store.addKeys(batch.columns(), batch.rows(), sets);
  }

  void addPartial(int set, byte[] bytes, int start, int length) {
    if (length >= Column.FULL_BYTES) {
      store.addLargePartial(set, bytes, start, length);
      return;
    }
    partialSets[partialCount] = set;
    partials[0].setBytes(partialCount++, bytes, start, length);
    if (partialCount == Column.CAPACITY || partials[0].isFull()) {
      flushed();
    }
  }

  /** The store, with all that was waiting added to it. */
  SetStore flushed() {
    if (keys.rows() > 0) {
      addKeys(keys, keySets);
      keys.clear();
    }
    if (partialCount > 0) {
      store.addPartials(partials, partialCount, partialSets);
      partials[0].clear();
      partialCount = 0;
    }
    return store;
  }

  byte[] partialOf(int set) throws HiveException {
    try {
      flushed().writePartial(set, written);
      return Arrays.copyOf(written.bytes.array(), written.bytes.size());
    } finally {
      written.bytes = new ByteWriter();
    }
  }

  private final class Loan extends PhantomReference<SetBuffer> {
    private final int set;

    Loan(SetBuffer buffer, int set) {
      super(buffer, dropped);
      this.set = set;
    }
  }

  private static final class PartialReceiver implements BatchReceiver {
    private final Column[] piece = {new Column(true)};
    private ByteWriter bytes = new ByteWriter();

    @Override
    public Column[] columns() {
      return piece;
    }

    @Override
    public void accept(int rows) {
      if ((long) bytes.size() + piece[0].length(0) > LARGEST_PARTIAL) {
        throw new KernelException(
            "one group's keys in one task pass "
                + (LARGEST_PARTIAL >> 20)
                + " MB, the most that can be sent as one value. Set the hook"
                + " hivenative.PlanHook, or group by native_bucket and sum the counts");
      }
      bytes.put(piece[0].bytes(), 0, piece[0].length(0));
    }
  }
}
