package hivenative.operator;

import hivenative.kernel.Column;
import hivenative.keys.KeyColumns;
import java.nio.ByteBuffer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** Turns the pieces of a {@link NativePackOperator} back into batches. */
public final class NativeUnpackOperator extends NativeOperator<NativePackDesc> {
  private static final long serialVersionUID = 1L;

  private transient KeyColumns values;
  private transient SinkBatch output;
  private transient int rows;

  /** For Kryo. */
  public NativeUnpackOperator() {}

  /** The caller links it to its child. */
  public NativeUnpackOperator(CompilationOpContext context, NativePackDesc plan) {
    super(context, plan);
  }

  @Override
  protected void initializeOp(Configuration jobConf) throws HiveException {
    super.initializeOp(jobConf);
    values = KeyColumns.carrying(conf.packedTypes);
    output = new SinkBatch(conf, values);
    outputObjInspector = writablesOf(conf.outputNames, conf.outputTypes);
    rows = 0;
  }

  @Override
  public void process(Object input, int tag) throws HiveException {
    VectorizedRowBatch batch = (VectorizedRowBatch) input;
    BytesColumnVector pieces = (BytesColumnVector) batch.cols[conf.inputVectors[0]];
    for (int i = 0; i < batch.size; i++) {
      ByteBuffer piece = PackedRows.wrap(pieces.vector[i], pieces.start[i], pieces.length[i]);
      while (piece.remaining() > PackedRows.PADDING) {
        if (PackedRows.read(piece, values.columns(), rows++) || rows == Column.CAPACITY) {
          flushRows();
        }
      }
    }
  }

  private void flushRows() throws HiveException {
    send(output.toBatch(rows), rows);
    values.clear();
    rows = 0;
  }

  @Override
  protected void closeOp(boolean abort) throws HiveException {
    try {
      if (!abort && rows > 0) {
        flushRows();
      }
    } finally {
      values = null;
      output = null;
      rows = 0;
    }
  }

  @Override
  public String getName() {
    return "NATIVEUNPACK";
  }
}
