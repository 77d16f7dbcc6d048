package hivenative;

import hivenative.aggregate.KeyAggregateResolver;
import hivenative.keys.KeyKind;
import hivenative.sets.SetOfEvaluator;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** {@code native_set}. */
@Description(
    name = "native_set",
    value = "_FUNC_(x[, y...]) - The exact set of the rows in which no argument is NULL",
    extended =
        "A BINARY value to store, and to combine later. It holds its keys in the clear.\n"
            + "Example:\n"
            + "  > SELECT dt, _FUNC_(uid) AS users FROM visits GROUP BY dt;")
public final class SetOf extends KeyAggregateResolver {
  @Override
  protected GenericUDAFEvaluator evaluatorFor(TypeInfo[] keyTypes) {
    return new SetOfEvaluator(KeyKind.of(Arrays.asList(keyTypes)));
  }
}
