package hivenative.aggregate;

import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/**
 * Shields someone else's aggregate from NULL partials. The rows that carry our counts to a reducer
 * have NULL for every other aggregate, which not all evaluators expect.
 */
@SuppressWarnings("deprecation") // AggregationBuffer is in every signature.
public final class NullSkippingEvaluator extends GenericUDAFEvaluator implements Serializable {
  private static final long serialVersionUID = 1L;

  /** It knows how its evaluator travels to the tasks. */
  private AggregationDesc shielded;

  /** For Kryo. */
  public NullSkippingEvaluator() {}

  /** Stands in for an aggregate that merges partials. */
  public NullSkippingEvaluator(AggregationDesc shielded) {
    this.shielded = shielded;
  }

  private GenericUDAFEvaluator inner() {
    return shielded.getGenericUDAFEvaluator();
  }

  @Override
  public void configure(MapredContext context) {
    inner().configure(context);
  }

  @Override
  public ObjectInspector init(Mode newMode, ObjectInspector[] parameters) throws HiveException {
    super.init(newMode, parameters);
    return inner().init(newMode, parameters);
  }

  @Override
  public AggregationBuffer getNewAggregationBuffer() throws HiveException {
    return inner().getNewAggregationBuffer();
  }

  @Override
  public void reset(AggregationBuffer buffer) throws HiveException {
    inner().reset(buffer);
  }

  @Override
  public void iterate(AggregationBuffer buffer, Object[] values) throws HiveException {
    inner().iterate(buffer, values);
  }

  @Override
  public Object terminatePartial(AggregationBuffer buffer) throws HiveException {
    return inner().terminatePartial(buffer);
  }

  @Override
  public void merge(AggregationBuffer buffer, Object partial) throws HiveException {
    if (partial != null) {
      inner().merge(buffer, partial);
    }
  }

  @Override
  public Object terminate(AggregationBuffer buffer) throws HiveException {
    return inner().terminate(buffer);
  }

  @Override
  public void close() throws IOException {
    inner().close();
  }
}
