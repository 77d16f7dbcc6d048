package hivenative.topn;

import hivenative.aggregate.VectorAggregate;
import hivenative.compat.HiveApi;
import hivenative.kernel.ByteWriter;
import hivenative.kernel.Column;
import hivenative.keys.KeyColumns;
import hivenative.keys.VectorObjects;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorAggregationDesc;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/** The vectorized form of {@link MapSideEvaluator}. */
public final class VectorTopN extends VectorAggregate {
  private static final long serialVersionUID = 1L;

  private transient TopNEvaluator call;

  /** For a struct that arrives whole. */
  private transient VectorObjects structs;

  /** Otherwise: where each column is, and the rows on their way to the kernel. */
  private transient int[] vectors;

  private transient KeyColumns columns;
  private final transient TopNBuffer[] rowBuffers = new TopNBuffer[Column.CAPACITY];
  private final transient VectorizedRowBatch notNull = new VectorizedRowBatch(0);
  private final transient int[] notNullRows = new int[VectorizedRowBatch.DEFAULT_SIZE];

  /** Called by Hive. */
  public VectorTopN() {}

  /** Called by Hive. */
  public VectorTopN(VectorAggregationDesc description) throws HiveException {
    super(description);
    call = new TopNEvaluator(description.getEvaluator());
    int[] byField = HiveApi.call(description.getEvaluator(), "getFieldVectors");
    if (byField == null) {
      structs = new VectorObjects(inputTypeInfo);
      call.init(Mode.PARTIAL1, new ObjectInspector[] {structs.inspector()});
      return;
    }
    Integer[] boxed = Arrays.stream(byField).boxed().toArray(Integer[]::new);
    Integer[] byColumn = call.layout().arrange(Arrays.asList(boxed), new Integer[boxed.length]);
    vectors = Arrays.stream(byColumn).mapToInt(Integer::intValue).toArray();
    columns = KeyColumns.carrying(call.layout().types());
  }

  @Override
  public boolean matches(
      String name, ColumnVector.Type input, ColumnVector.Type output, Mode stage) {
    return stage == Mode.PARTIAL1;
  }

  @Override
  public AggregationBuffer getNewAggregationBuffer() {
    return new Buffer();
  }

  @Override
  public long getAggregationBufferFixedSize() {
    return TopNBuffer.FIXED_SIZE;
  }

  @Override
  public boolean hasVariableSize() {
    return true;
  }

  /** The hook has made every argument a plain column, so there is nothing to evaluate. */
  @Override
  protected void aggregate(VectorizedRowBatch batch, IntFunction<AggregationBuffer> buffers) {
    ColumnVector value = batch.cols[inputExpression.getOutputColumnNum()];
    boolean skipsNulls = !value.noNulls && (structs != null || !call.layout().isStruct());
    notNull.cols = batch.cols;
    notNull.size = 0;
    for (int row = 0; row < batch.size; row++) {
      int index = batch.selectedInUse ? batch.selected[row] : row;
      if (!skipsNulls || !value.isNull[value.isRepeating ? 0 : index]) {
        notNullRows[notNull.size] = row;
        notNull.selected[notNull.size++] = index;
      }
    }
    notNull.selectedInUse = batch.selectedInUse || notNull.size < batch.size;
    for (int row = 0; structs != null && row < notNull.size; row++) {
      Object[] struct = {structs.get(value, notNull.selected[row])};
      call.iterate((Buffer) buffers.apply(notNullRows[row]), struct);
    }
    for (int first = 0; structs == null && first < notNull.size; first += columns.rows()) {
      columns.load(notNull, vectors, first);
      for (int row = 0; row < columns.rows(); row++) {
        rowBuffers[row] = (Buffer) buffers.apply(notNullRows[first + row]);
      }
      call.rows().addBatch(columns, rowBuffers);
    }
  }

  @Override
  public void assignRowColumn(
      VectorizedRowBatch batch, int row, int column, AggregationBuffer buffer) {
    ByteWriter partial = ((Buffer) buffer).partial();
    batch.cols[column].isNull[row] = false;
    ((BytesColumnVector) batch.cols[column]).setRef(row, partial.array(), 0, partial.size());
  }

  /** Serializable only because Hive's interface says so. */
  @SuppressWarnings("serial")
  private static final class Buffer extends TopNBuffer implements AggregationBuffer {
    @Override
    public int getVariableSize() {
      return estimate() - FIXED_SIZE;
    }
  }
}
