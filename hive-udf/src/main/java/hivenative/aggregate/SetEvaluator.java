package hivenative.aggregate;

import hivenative.keys.KeyColumns;
import java.util.Collections;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.BytesWritable;

/** An aggregate, a row at a time, whose state is the set of its keys. Subclasses end it. */
@SuppressWarnings("deprecation") // AggregationBuffer is in every signature.
public abstract class SetEvaluator extends GenericUDAFEvaluator {
  private transient ObjectInspector[] arguments;
  private transient SetSource sets;

  /** Describes what {@link #terminate} returns. */
  protected abstract ObjectInspector resultInspector();

  @Override
  public final ObjectInspector init(Mode newMode, ObjectInspector[] parameters)
      throws HiveException {
    super.init(newMode, parameters);
    arguments = parameters.clone();
    boolean takesRows = newMode == Mode.PARTIAL1 || newMode == Mode.COMPLETE;
    sets = new SetSource(takesRows ? KeyColumns.typesOf(parameters, 0) : Collections.emptyList());
    return newMode == Mode.PARTIAL1 || newMode == Mode.PARTIAL2
        ? PrimitiveObjectInspectorFactory.writableBinaryObjectInspector
        : resultInspector();
  }

  @Override
  public final SetBuffer getNewAggregationBuffer() {
    return new SetBuffer();
  }

  @Override
  public final void reset(AggregationBuffer buffer) {
    ((SetBuffer) buffer).reset();
  }

  @Override
  public final void iterate(AggregationBuffer buffer, Object[] values) throws HiveException {
    // Hive stands in for an empty input with no array at all.
    if (values != null) {
      BufferSets target = sets.get();
      target.addKey(((SetBuffer) buffer).setIn(target), values, arguments);
    }
  }

  @Override
  public final Object terminatePartial(AggregationBuffer buffer) throws HiveException {
    return new BytesWritable(((SetBuffer) buffer).partial());
  }

  @Override
  public final void merge(AggregationBuffer buffer, Object partial) throws HiveException {
    if (partial == null) {
      return;
    }
    BytesWritable bytes = Partials.bytesOf(partial, arguments[0]);
    BufferSets target = sets.get();
    target.addPartial(((SetBuffer) buffer).setIn(target), bytes.getBytes(), 0, bytes.getLength());
  }

  @Override
  public final void close() {
    if (sets != null) {
      sets.close();
    }
  }
}
