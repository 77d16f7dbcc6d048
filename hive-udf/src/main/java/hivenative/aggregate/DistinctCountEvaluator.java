package hivenative.aggregate;

import java.util.List;
import org.apache.hadoop.hive.ql.exec.PTFPartition;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedUDAFs;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ptf.PTFExpressionDef;
import org.apache.hadoop.hive.ql.plan.ptf.WindowFrameDef;
import org.apache.hadoop.hive.ql.udf.ptf.BasePartitionEvaluator;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.LongWritable;

/**
 * Counts a set's keys. It has no state to serialize, so plans name it rather than hold it, and each
 * task makes its own.
 */
@VectorizedUDAFs(VectorDistinctCount.class)
@SuppressWarnings("deprecation") // AggregationBuffer is in every signature.
public final class DistinctCountEvaluator extends SetEvaluator {
  @Override
  protected ObjectInspector resultInspector() {
    return PrimitiveObjectInspectorFactory.writableLongObjectInspector;
  }

  @Override
  public Object terminate(AggregationBuffer buffer) throws HiveException {
    return new LongWritable(((SetBuffer) buffer).count());
  }

  /** Hive 4's signature. Earlier versions do not call it, and count each frame anew. */
  @Override
  protected BasePartitionEvaluator createPartitionEvaluator(
      WindowFrameDef frame,
      PTFPartition partition,
      List<PTFExpressionDef> parameters,
      ObjectInspector output,
      boolean nullsLast) {
    return new GrowingWindow(
        this, getNewAggregationBuffer(), frame, partition, parameters, output, nullsLast);
  }
}
