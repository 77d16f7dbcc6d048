package hivenative.sets;

import hivenative.kernel.Slice;
import hivenative.kernel.StoredSets.Operator;
import java.io.Serializable;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedUDAFs;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.BytesWritable;

/**
 * A union or an intersection. A partial is a stored set, or NULL for no rows: an empty set would
 * empty the whole intersection.
 */
@VectorizedUDAFs(VectorCombine.class)
@SuppressWarnings("deprecation") // AggregationBuffer is in every signature.
public final class CombineEvaluator extends GenericUDAFEvaluator implements Serializable {
  private static final long serialVersionUID = 1L;

  private boolean intersects;
  private transient ObjectInspector inspector;
  private transient Workbench bench;

  /** For Kryo. */
  public CombineEvaluator() {}

  CombineEvaluator(boolean intersects) {
    this.intersects = intersects;
  }

  /** For {@link VectorCombine}. */
  public boolean intersects() {
    return intersects;
  }

  @Override
  public ObjectInspector init(Mode newMode, ObjectInspector[] parameters) throws HiveException {
    super.init(newMode, parameters);
    inspector = parameters[0];
    return PrimitiveObjectInspectorFactory.writableBinaryObjectInspector;
  }

  private Workbench bench() {
    bench = bench == null ? new Workbench() : bench;
    return bench;
  }

  @Override
  public AggregationBuffer getNewAggregationBuffer() {
    return new SetPile();
  }

  @Override
  public void reset(AggregationBuffer buffer) {
    ((SetPile) buffer).reset();
  }

  @Override
  public void iterate(AggregationBuffer buffer, Object[] values) {
    // Hive stands in for an empty input with no array at all.
    if (values != null) {
      merge(buffer, values[0]);
    }
  }

  @Override
  public void merge(AggregationBuffer buffer, Object value) {
    Slice set = SetArguments.bytesOf(value, inspector);
    if (set != null) {
      add((SetPile) buffer, set);
    }
  }

  void add(SetPile pile, Slice set) {
    pile.add(bench(), intersects ? Operator.AND : Operator.OR, set);
  }

  @Override
  public BytesWritable terminatePartial(AggregationBuffer buffer) {
    byte[] set = ((SetPile) buffer).result();
    return set == null ? null : new BytesWritable(set);
  }

  @Override
  public BytesWritable terminate(AggregationBuffer buffer) {
    byte[] set = ((SetPile) buffer).result();
    return new BytesWritable(set == null ? bench().emptySet() : set);
  }

  @Override
  public void close() {
    bench().close();
  }
}
