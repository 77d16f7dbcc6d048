package hivenative;

import hivenative.sets.CombineResolver;
import org.apache.hadoop.hive.ql.exec.Description;

/** {@code native_set_intersect}. */
@Description(
    name = "native_set_intersect",
    value = "_FUNC_(s) - The keys that are in all of the group's sets",
    extended =
        "Skips NULL. No sets give the empty set.\n"
            + "Example:\n"
            + "  > SELECT native_set_count(_FUNC_(users)) FROM daily_users;")
public final class SetIntersect extends CombineResolver {
  @Override
  protected boolean intersects() {
    return true;
  }
}
