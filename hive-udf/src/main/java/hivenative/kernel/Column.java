package hivenative.kernel;

import java.util.Arrays;

/**
 * One column of a batch on its way to or from a kernel: longs, or strings of bytes. It holds its
 * values itself, or borrows Hive's arrays until the next {@link #clear}.
 */
public final class Column {
  /** The most rows of a batch; {@code HN_BATCH_ROWS} in C. */
  public static final int CAPACITY = 1024;

  /** A batch ends once a column has this many bytes, since the kernel copies it. */
  public static final int FULL_BYTES = 256 << 10;

  private final long[] ownLongs = new long[CAPACITY];
  private final boolean[] ownNulls = new boolean[CAPACITY];
  private final ByteWriter ownBytes = new ByteWriter();

  private boolean reachesKernels = true;

  // jni/columns.c reads and writes the fields from here on.
  private final boolean holdsBytes;
  private final int[] starts;
  private final int[] lengths;

  /** Null where no row is NULL. */
  private boolean[] nulls;

  private long[] longs = ownLongs;
  private byte[] bytes = ownBytes.array();

  /** The part of {@code bytes} in which all values lie. */
  private int bytesFrom;

  private int bytesTo;

  /** A column keeps its kind. */
  public Column(boolean holdsBytes) {
    this.holdsBytes = holdsBytes;
    starts = new int[holdsBytes ? CAPACITY : 0];
    lengths = new int[starts.length];
  }

  /** False for a column of longs. */
  public boolean holdsBytes() {
    return holdsBytes;
  }

  /** Promises that no kernel will get its values, which may then be of any length. */
  public void keepFromKernels() {
    reachesKernels = false;
  }

  /** False after {@link #keepFromKernels}. */
  public boolean reachesKernels() {
    return reachesKernels;
  }

  /** Starts a new batch. */
  public void clear() {
    if (nulls == ownNulls) {
      Arrays.fill(ownNulls, false);
    }
    nulls = null;
    longs = ownLongs;
    ownBytes.truncate(0);
    borrowBytes(ownBytes.array(), 0, 0);
  }

  /** Whether the batch should end for the sake of its size. */
  public boolean isFull() {
    return bytesTo - bytesFrom >= FULL_BYTES;
  }

  /** Marks a row as NULL until the next {@link #clear}. */
  public void setNull(int row) {
    nulls = ownNulls;
    ownNulls[row] = true;
  }

  /** Not for a column that borrows its longs. */
  public void setLong(int row, long value) {
    ownLongs[row] = value;
  }

  /** Uses the arrays as they are. {@code nullRows} may be null. */
  public void borrowLongs(long[] values, boolean[] nullRows) {
    longs = values;
    nulls = nullRows;
  }

  /** Starts a value: write it to the result, then call {@link #endBytes}. */
  public ByteWriter beginBytes(int row) {
    starts[row] = ownBytes.size();
    return ownBytes;
  }

  /** Ends the value that {@link #beginBytes} started, and returns its length. */
  public int endBytes(int row) {
    lengths[row] = ownBytes.size() - starts[row];
    bytes = ownBytes.array();
    bytesTo = ownBytes.size();
    return lengths[row];
  }

  /** Copies a value. */
  public void setBytes(int row, byte[] source, int start, int length) {
    beginBytes(row).put(source, start, length);
    endBytes(row);
  }

  /** Places a value in the array that {@link #borrowBytes} is given. */
  public void setSpan(int row, int start, int length) {
    starts[row] = start;
    lengths[row] = length;
  }

  /** Uses an array in which all values lie between {@code from} and {@code to}. */
  public void borrowBytes(byte[] source, int from, int to) {
    bytes = source;
    bytesFrom = from;
    bytesTo = to;
  }

  /** Whether the row has no value. */
  public boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  /** The value of a row that is not NULL. */
  public long getLong(int row) {
    return longs[row];
  }

  /** The array that holds every row's bytes. */
  public byte[] bytes() {
    return bytes;
  }

  /** Where in {@link #bytes} a row's value starts. */
  public int start(int row) {
    return starts[row];
  }

  /** The length of a row's value. */
  public int length(int row) {
    return lengths[row];
  }

  /** Called from C before it fills the arrays. */
  void prepare(int byteCount, boolean hasNulls) {
    clear();
    nulls = hasNulls ? ownNulls : null;
    ownBytes.reserve(byteCount);
    borrowBytes(ownBytes.array(), 0, byteCount);
  }
}
