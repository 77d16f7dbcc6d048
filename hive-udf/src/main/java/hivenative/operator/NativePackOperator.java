package hivenative.operator;

import hivenative.kernel.Column;
import hivenative.keys.KeyColumns;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hive.common.util.HashCodeUtil;

/**
 * Deals rows into buckets, and sends each as pieces of {@link PackedRows}. A bucket depends on the
 * row's keys alone, so that a retried task routes every group as the first attempt did.
 */
public final class NativePackOperator extends NativeOperator<NativePackDesc> {
  private static final long serialVersionUID = 1L;

  /** What the open pieces of all buckets take together. */
  private static final int OPEN_BYTES = 4 << 20;

  private transient KeyColumns input;
  private transient Column[] keys;
  private transient Column[] packed;
  private transient ByteBuffer[] pieces;
  private transient SinkBatch output;

  /** For Kryo. */
  public NativePackOperator() {}

  /** The caller links it to its parent and its child. */
  public NativePackOperator(CompilationOpContext context, NativePackDesc plan) {
    super(context, plan);
  }

  @Override
  protected void initializeOp(Configuration jobConf) throws HiveException {
    super.initializeOp(jobConf);
    List<TypeInfo> types = new ArrayList<>(conf.keyTypes);
    types.addAll(conf.packedTypes);
    input = KeyColumns.carrying(types);
    Arrays.stream(input.columns()).forEach(Column::keepFromKernels);
    keys = Arrays.copyOf(input.columns(), conf.keyTypes.size());
    packed = Arrays.copyOfRange(input.columns(), keys.length, types.size());
    pieces = new ByteBuffer[conf.buckets];
    output = new SinkBatch(conf, new KeyColumns(conf.outputTypes));
    outputObjInspector = writablesOf(conf.outputNames, conf.outputTypes);
  }

  @Override
  public void process(Object rows, int tag) throws HiveException {
    VectorizedRowBatch batch = (VectorizedRowBatch) rows;
    for (int first = 0; first < batch.size; first += input.rows()) {
      input.load(batch, conf.inputVectors, first);
      for (int row = 0; row < input.rows(); row++) {
        add(bucketOf(row), row);
      }
    }
  }

  private int bucketOf(int row) {
    long hash = 0;
    for (Column key : keys) {
      if (!key.isNull(row)) {
        hash +=
            key.holdsBytes()
                ? HashCodeUtil.murmurHash(key.bytes(), key.start(row), key.length(row))
                : key.getLong(row);
      }
      hash = (hash ^ hash >>> 32) * 0x9e3779b97f4a7c15L;
    }
    return (int) ((hash >>> 32) * pieces.length >>> 32);
  }

  private void add(int bucket, int row) throws HiveException {
    int bound = PackedRows.boundOf(packed, row);
    int usual = OPEN_BYTES / pieces.length;
    if (bound > usual) {
      ByteBuffer alone = PackedRows.wrap(new byte[bound], 0, bound);
      PackedRows.write(packed, row, alone);
      sendPiece(bucket, alone);
      return;
    }
    if (pieces[bucket] == null) {
      pieces[bucket] = PackedRows.wrap(new byte[usual], 0, usual);
    } else if (pieces[bucket].remaining() < bound) {
      sendPiece(bucket, pieces[bucket]);
    }
    PackedRows.write(packed, row, pieces[bucket]);
  }

  private void sendPiece(int bucket, ByteBuffer piece) throws HiveException {
    int size = piece.position() + PackedRows.PADDING;
    output.columns()[0].setLong(0, bucket);
    output.columns()[1].setSpan(0, 0, size);
    output.columns()[1].borrowBytes(piece.array(), 0, size);
    send(output.toBatch(1), 1);
    piece.clear();
  }

  @Override
  protected void closeOp(boolean abort) throws HiveException {
    try {
      for (int bucket = 0; !abort && pieces != null && bucket < pieces.length; bucket++) {
        if (pieces[bucket] != null) {
          sendPiece(bucket, pieces[bucket]);
        }
      }
    } finally {
      input = null;
      keys = null;
      packed = null;
      pieces = null;
      output = null;
    }
  }

  @Override
  public String getName() {
    return "NATIVEPACK";
  }
}
