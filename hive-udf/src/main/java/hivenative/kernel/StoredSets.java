package hivenative.kernel;

import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** Makes, combines and reads stored sets. See {@code stored/stored.h}. */
public final class StoredSets extends NativeObject {
  /** {@code HN_MOST_OPERANDS} in C. */
  public static final int MOST_OPERANDS = 32;

  private static final String LIMIT_SETTING = "hivenative.set.max.mb";
  private static final int FORMAT_LIMIT_MB = 1024;

  /** Hive and Tez copy a value several times on its way to a file. */
  private static final int COPIES_ON_HEAP = 8;

  /** {@code hn_set_operator} in C. */
  public enum Operator {
    AND(2),
    OR(7),
    XOR(5),
    AND_NOT(1);

    private final int kept;

    Operator(int kept) {
      this.kept = kept;
    }
  }

  private final Parts output = new Parts();
  private Consumer<byte[]> consumer;

  /** Its file is not created until a set is parked. */
  public StoredSets() {
    open(address(), spillFolder(), limitMegabytes() << 20);
  }

  private static int limitMegabytes() {
    String chosen = Task.current().setting(LIMIT_SETTING);
    if (chosen == null || chosen.trim().isEmpty()) {
      long share = Runtime.getRuntime().maxMemory() / COPIES_ON_HEAP >> 20;
      return (int) Math.min(FORMAT_LIMIT_MB, share);
    }
    return MemoryBudget.megabytes(LIMIT_SETTING, chosen.trim(), FORMAT_LIMIT_MB);
  }

  /** How many bytes of sets one aggregate may hold on the heap before it parks the rest. */
  public static long heapAllowance() {
    long share = Runtime.getRuntime().maxMemory() / COPIES_ON_HEAP;
    return Math.min(new MemoryBudget(Task.current()).bytes, share);
  }

  /** Gives one or more sets whose union is the store's set. The consumer must use neither. */
  public void build(SetStore store, int set, byte[] kind, Consumer<byte[]> sets) {
    run(() -> build(address(), store, store.address(), set, kind), sets);
  }

  private native void build(long address, SetStore store, long storeAddress, int set, byte[] kind);

  /** Of at most {@link #MOST_OPERANDS} sets. None give the empty set. */
  public byte[] combine(Operator operator, List<Slice> sets) {
    byte[][] arrays = new byte[sets.size()][];
    long[] starts = new long[arrays.length];
    int[] lengths = new int[arrays.length];
    for (int i = 0; i < arrays.length; i++) {
      arrays[i] = sets.get(i).array;
      starts[i] = sets.get(i).start;
      lengths[i] = sets.get(i).length;
    }
    return resultOf(() -> combine(address(), operator.kept, arrays, starts, lengths));
  }

  private native void combine(long address, int kept, byte[][] sets, long[] starts, int[] lengths);

  /** Reads only the header. */
  public long count(Slice set) {
    return count(address(), set.array, set.start, set.length);
  }

  private native long count(long address, byte[] set, long start, int length);

  /** Sets {@code found[row]} for each row of keys; to false for one with a NULL. */
  public void contains(Slice set, byte[] kind, Column[] keys, int rows, boolean[] found) {
    contains(address(), set.array, set.start, set.length, kind, keys, rows, found);
  }

  private native void contains(
      long address,
      byte[] set,
      long start,
      int length,
      byte[] kind,
      Column[] keys,
      int rows,
      boolean[] found);

  /** Sends the set's keys, in columns of the kinds that the receiver has. */
  public void explode(Slice set, byte[] kind, BatchReceiver receiver) throws HiveException {
    explode(address(), set.array, set.start, set.length, kind, receiver.columns(), receiver);
  }

  private native void explode(
      long address,
      byte[] set,
      long start,
      int length,
      byte[] kind,
      Column[] columns,
      BatchReceiver receiver)
      throws HiveException;

  /** From a set to a portable Roaring bitmap of 32 bits or, if {@code wide}, of 64; or back. */
  public byte[] convert(Slice value, boolean toBitmap, boolean wide) {
    return resultOf(
        () -> convert(address(), value.array, value.start, value.length, toBitmap, wide));
  }

  private native void convert(
      long address, byte[] value, long start, int length, boolean toBitmap, boolean wide);

  /** Copies a set to this object's temporary file, from which only it can combine the set. */
  public Slice park(Slice set) {
    return new Slice(park(address(), set.array, set.start, set.length), set.length);
  }

  private native long park(long address, byte[] set, long start, int length);

  /** Empties the file. */
  public void dropParked() {
    dropParked(address());
  }

  private native void dropParked(long address);

  private native void open(long address, byte[] spillFolder, int limit);

  private byte[] resultOf(Runnable call) {
    byte[][] result = new byte[1][];
    run(call, value -> result[0] = value);
    return result[0];
  }

  private void run(Runnable call, Consumer<byte[]> values) {
    consumer = values;
    try {
      call.run();
    } finally {
      consumer = null;
      output.clear();
    }
  }

  /** Called from C. */
  void insert(int offset, byte[] part) {
    output.insert(offset, part);
  }

  /** Called from C. */
  void endValue() {
    byte[] value = output.join();
    output.clear();
    consumer.accept(value);
  }
}
