package hivenative;

import hivenative.sets.BitmapFunction;
import org.apache.hadoop.hive.ql.exec.Description;

/** {@code native_set_to_bitmap}. */
@Description(
    name = "native_set_to_bitmap",
    value = "_FUNC_(s, format) - A set of integers as a portable Roaring bitmap",
    extended =
        "The format is 'roaring32' (0 to 4294967295) or 'roaring64' (the bits of a BIGINT).\n"
            + "Example:\n"
            + "  > SELECT _FUNC_(users, 'roaring64') FROM daily_users;")
public final class SetToBitmap extends BitmapFunction {
  @Override
  protected boolean givesBitmap() {
    return true;
  }
}
