package hivenative;

import hivenative.kernel.StoredSets.Operator;
import hivenative.sets.PairFunction;
import org.apache.hadoop.hive.ql.exec.Description;

/** {@code native_set_or}. */
@Description(
    name = "native_set_or",
    value = "_FUNC_(a, b) - The keys that are in either set",
    extended =
        "NULL if either set is NULL. Their keys must be of one kind.\n"
            + "Example:\n"
            + "  > SELECT native_set_count(_FUNC_(app_users, web_users)) FROM audiences;")
public final class SetOr extends PairFunction {
  @Override
  protected Operator operator() {
    return Operator.OR;
  }
}
