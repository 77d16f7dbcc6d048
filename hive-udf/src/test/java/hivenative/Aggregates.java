package hivenative;

import java.util.Arrays;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.LongWritable;

/** Drives native_distinct_count as an engine does. */
@SuppressWarnings("deprecation") // AggregationBuffer is in every signature.
public final class Aggregates {
  public static final ObjectInspector LONGS =
      PrimitiveObjectInspectorFactory.javaLongObjectInspector;
  public static final ObjectInspector PARTIALS =
      PrimitiveObjectInspectorFactory.writableBinaryObjectInspector;

  private Aggregates() {}

  public static GenericUDAFEvaluator evaluator(Mode mode, ObjectInspector... inputs)
      throws HiveException {
    TypeInfo[] types =
        Arrays.stream(inputs)
            .map(TypeInfoUtils::getTypeInfoFromObjectInspector)
            .toArray(TypeInfo[]::new);
    GenericUDAFEvaluator evaluator = new DistinctCount().getEvaluator(types);
    evaluator.init(mode, inputs);
    return evaluator;
  }

  /** A new buffer that has aggregated each value, as a row or as a partial. */
  public static GenericUDAFEvaluator.AggregationBuffer bufferOf(
      GenericUDAFEvaluator evaluator, Object... values) throws HiveException {
    GenericUDAFEvaluator.AggregationBuffer buffer = evaluator.getNewAggregationBuffer();
    for (Object value : values) {
      evaluator.aggregate(buffer, new Object[] {value});
    }
    return buffer;
  }

  public static long count(
      GenericUDAFEvaluator evaluator, GenericUDAFEvaluator.AggregationBuffer buffer)
      throws HiveException {
    return ((LongWritable) evaluator.terminate(buffer)).get();
  }

  public static long countOf(ObjectInspector input, Object... values) throws HiveException {
    GenericUDAFEvaluator evaluator = evaluator(Mode.COMPLETE, input);
    return count(evaluator, bufferOf(evaluator, values));
  }
}
