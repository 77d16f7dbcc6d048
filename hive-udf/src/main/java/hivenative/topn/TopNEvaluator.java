package hivenative.topn;

import hivenative.aggregate.GrowingWindow;
import hivenative.aggregate.Partials;
import hivenative.compat.HiveApi;
import hivenative.kernel.ByteWriter;
import hivenative.keys.KeyColumns;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.PTFPartition;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ptf.PTFExpressionDef;
import org.apache.hadoop.hive.ql.plan.ptf.WindowFrameDef;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.ptf.BasePartitionEvaluator;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.BytesWritable;

/**
 * {@code native_top_n}, a row at a time. The call's constants travel in the plan with it, since the
 * stages that merge get only the partial.
 */
@SuppressWarnings("deprecation") // AggregationBuffer is in every signature.
public class TopNEvaluator extends GenericUDAFEvaluator implements Serializable {
  private static final long serialVersionUID = 1L;

  // Only Hive's and the JDK's types: Kryo may resolve a class of ours to an earlier session's copy.
  private TypeInfo valueType;
  private int n;
  private String order;
  private String ties;

  private transient Layout layout;
  private transient BufferRows rows;
  private transient ObjectInspector firstArgument;
  private transient ObjectInspector[] columnInspectors;
  private transient Object[] columns;

  /** For Kryo. */
  public TopNEvaluator() {}

  /** For a call whose arguments have been checked. */
  public TopNEvaluator(TypeInfo valueType, int n, String order, Ties ties) {
    this.valueType = valueType;
    this.n = n;
    this.order = order;
    this.ties = ties.toString();
  }

  /** The same call as another evaluator, which may be of another session's class. */
  TopNEvaluator(GenericUDAFEvaluator other) {
    List<Object> call = HiveApi.call(other, "describeCall");
    valueType = (TypeInfo) call.get(0);
    n = (Integer) call.get(1);
    order = (String) call.get(2);
    ties = (String) call.get(3);
  }

  /** Called by name, for a copy. */
  public final List<Object> describeCall() {
    return Arrays.asList(valueType, n, order, ties);
  }

  /** The most that a kept row's number may be. */
  public final int limit() {
    return n;
  }

  /** How rows are numbered. */
  public final Ties ties() {
    return Ties.named(ties);
  }

  /** The value's fields as columns. */
  public final Layout layout() {
    if (layout == null) {
      layout = new Layout(valueType, order);
    }
    return layout;
  }

  /** Made on first use, so that an evaluator that only plans holds no native memory. */
  final BufferRows rows() {
    if (rows == null || !rows.isOpen()) {
      rows = new BufferRows(layout(), n, ties());
    }
    return rows;
  }

  /** Whether the arguments are the struct's fields, in place of the call's own. */
  public boolean takesFields() {
    return false;
  }

  @Override
  public final ObjectInspector init(Mode newMode, ObjectInspector[] parameters)
      throws HiveException {
    super.init(newMode, parameters);
    firstArgument = parameters[0];
    List<ObjectInspector> fields =
        takesFields() ? Arrays.asList(parameters) : Layout.fieldInspectors(firstArgument);
    columns = new Object[layout().types().size()];
    // The vectorizer shows us only the first field, and stages that merge have none.
    if (fields.size() == columns.length) {
      columnInspectors = layout().arrange(fields, new ObjectInspector[columns.length]);
    }
    return newMode == Mode.PARTIAL1 || newMode == Mode.PARTIAL2
        ? PrimitiveObjectInspectorFactory.writableBinaryObjectInspector
        : ObjectInspectorFactory.getStandardListObjectInspector(
            TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(valueType));
  }

  @Override
  public final AggregationBuffer getNewAggregationBuffer() {
    return new TopNBuffer();
  }

  @Override
  public final void reset(AggregationBuffer buffer) {
    ((TopNBuffer) buffer).reset();
  }

  @Override
  public final void iterate(AggregationBuffer buffer, Object[] arguments) {
    // Hive stands in for an empty input with no array at all.
    if (arguments != null && (takesFields() || !KeyColumns.isNull(arguments[0], firstArgument))) {
      List<Object> fields =
          takesFields() ? Arrays.asList(arguments) : Layout.fieldsOf(arguments[0], firstArgument);
      rows().addRow((TopNBuffer) buffer, layout.arrange(fields, columns), columnInspectors);
    }
  }

  @Override
  public final Object terminatePartial(AggregationBuffer buffer) {
    ByteWriter partial = ((TopNBuffer) buffer).partial();
    return new BytesWritable(Arrays.copyOf(partial.array(), partial.size()));
  }

  @Override
  public final void merge(AggregationBuffer buffer, Object partial) {
    if (partial != null) {
      BytesWritable bytes = Partials.bytesOf(partial, firstArgument);
      rows().addPartial((TopNBuffer) buffer, bytes.getBytes(), bytes.getLength());
    }
  }

  @Override
  public final Object terminate(AggregationBuffer buffer) throws HiveException {
    TopNBuffer group = (TopNBuffer) buffer;
    return group.owner == null ? new ArrayList<>() : group.owner.valuesOf(group);
  }

  /** Hive 4's signature. Earlier versions do not call it, and rank each frame anew. */
  @Override
  protected final BasePartitionEvaluator createPartitionEvaluator(
      WindowFrameDef frame,
      PTFPartition partition,
      List<PTFExpressionDef> parameters,
      ObjectInspector output,
      boolean nullsLast) {
    return new GrowingWindow(
        this, new TopNBuffer(), frame, partition, parameters, output, nullsLast);
  }

  @Override
  public final void close() {
    if (rows != null) {
      rows.close();
    }
  }
}
