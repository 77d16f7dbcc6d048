package hivenative.topn;

import hivenative.kernel.ByteWriter;
import hivenative.kernel.Column;
import hivenative.kernel.Leaders;
import hivenative.keys.KeyColumns;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/**
 * The kernel behind one aggregate's buffers. An aggregate cannot flush, so at the budget each
 * group's rows move into its buffer on the Java heap, where the engine sees them and can. That also
 * lets go of the buffers that the engine has dropped without notice.
 */
final class BufferRows {
  /** A partial is cut back to its winners once it has doubled, and grown by this much more. */
  private static final int PACKED_SLACK = 4096;

  private final Layout layout;
  private final Leaders leaders;
  private final Values output;

  /** The buffer of each of the kernel's groups; null for those that are free. */
  private final List<TopNBuffer> holders = new ArrayList<>();

  private final Deque<Integer> freeGroups = new ArrayDeque<>();
  private final int[] rowGroups = new int[Column.CAPACITY];

  private final KeyColumns waiting;
  private final TopNBuffer[] waitingFor = new TopNBuffer[Column.CAPACITY];

  BufferRows(Layout layout, int n, Ties ties) {
    this.layout = layout;
    leaders = new Leaders(Shape.of(layout.types(), 0, layout.order(), n, ties, true));
    output = new Values();
    waiting = KeyColumns.carrying(layout.types());
  }

  boolean isOpen() {
    return leaders.isOpen();
  }

  void close() {
    leaders.close();
  }

  /** The row waits until a batch is full, or a buffer is read. */
  void addRow(TopNBuffer buffer, Object[] columns, ObjectInspector[] inspectors) {
    waitingFor[waiting.rows()] = adopt(buffer);
    if (waiting.append(columns, inspectors)) {
      addWaiting();
    }
  }

  /** Adds row {@code i} to {@code buffers[i]}. */
  void addBatch(KeyColumns batch, TopNBuffer[] buffers) {
    for (int done = 0; done < batch.rows(); ) {
      for (int row = done; row < batch.rows(); row++) {
        rowGroups[row] = groupOf(adopt(buffers[row]));
      }
      done = leaders.add(batch.columns(), batch.rows(), rowGroups, done);
      if (done < batch.rows()) {
        packAll();
      }
    }
  }

  void addPartial(TopNBuffer buffer, byte[] bytes, int length) {
    append(adopt(buffer), bytes, length);
    if (isOvergrown(buffer)) {
      addWaiting();
      settle(buffer);
    }
  }

  /** Leaves all of the buffer's winners packed in it. */
  void packWinners(TopNBuffer buffer) {
    addWaiting();
    settle(buffer);
  }

  /** The buffer's winners in order. It goes on holding them. */
  List<Object> valuesOf(TopNBuffer buffer) throws HiveException {
    addWaiting();
    unpack(buffer);
    List<Object> values = new ArrayList<>();
    output.received = values;
    leaders.emit(groupOf(buffer), output);
    output.received = null;
    return values;
  }

  /** Drops what the kernel has of a buffer's rows. */
  void forget(TopNBuffer buffer) {
    if (isOpen()) {
      addWaiting();
      release(buffer);
    }
    buffer.group = TopNBuffer.NO_GROUP;
    buffer.owner = null;
  }

  private TopNBuffer adopt(TopNBuffer buffer) {
    if (buffer.owner != this && buffer.owner != null) {
      buffer.owner.addWaiting();
      buffer.owner.pack(buffer);
    }
    buffer.owner = this;
    return buffer;
  }

  private void addWaiting() {
    if (waiting.rows() > 0) {
      addBatch(waiting, waitingFor);
      waiting.clear();
    }
  }

  private int groupOf(TopNBuffer buffer) {
    if (buffer.group == TopNBuffer.NO_GROUP) {
      if (freeGroups.isEmpty()) {
        freeGroups.push(holders.size());
        holders.add(null);
      }
      buffer.group = freeGroups.pop();
      holders.set(buffer.group, buffer);
    }
    return buffer.group;
  }

  private void release(TopNBuffer buffer) {
    if (buffer.group != TopNBuffer.NO_GROUP) {
      leaders.reset(buffer.group);
      holders.set(buffer.group, null);
      freeGroups.push(buffer.group);
      buffer.group = TopNBuffer.NO_GROUP;
    }
  }

  private static void append(TopNBuffer buffer, byte[] partial, int length) {
    if (buffer.packed == null) {
      buffer.packed = new ByteWriter();
    }
    buffer.packed.put(partial, 0, length);
  }

  private static boolean isOvergrown(TopNBuffer buffer) {
    return buffer.packedSize() > 2L * buffer.settledSize + PACKED_SLACK;
  }

  private void pack(TopNBuffer buffer) {
    if (buffer.group != TopNBuffer.NO_GROUP) {
      byte[] partial = leaders.pack(buffer.group);
      append(buffer, partial, partial.length);
      release(buffer);
    }
  }

  private void unpack(TopNBuffer buffer) {
    if (buffer.packed != null) {
      if (!leaders.canMerge(buffer.packed.size())) {
        packAll();
      }
      leaders.merge(groupOf(buffer), buffer.packed.array(), buffer.packed.size());
      buffer.packed = null;
      buffer.settledSize = 0;
    }
  }

  /** Leaves the buffer's winners packed, and nothing else. */
  private void settle(TopNBuffer buffer) {
    unpack(buffer);
    pack(buffer);
    buffer.settledSize = buffer.packedSize();
  }

  private void packAll() {
    List<TopNBuffer> overgrown = new ArrayList<>();
    for (TopNBuffer buffer : holders) {
      if (buffer != null) {
        boolean onlyWinners = buffer.packed == null;
        pack(buffer);
        buffer.settledSize = onlyWinners ? buffer.packedSize() : buffer.settledSize;
        if (isOvergrown(buffer)) {
          overgrown.add(buffer);
        }
      }
    }
    clearKernel();
    overgrown.forEach(this::settle);
    clearKernel();
  }

  private void clearKernel() {
    holders.clear();
    freeGroups.clear();
    leaders.clear();
  }

  private final class Values extends Output {
    private List<Object> received;

    Values() {
      super(layout.types());
    }

    @Override
    public void accept(int rows) {
      for (int row = 0; row < rows; row++) {
        received.add(layout.valueAt(values, row));
      }
    }
  }
}
