package hivenative;

import hivenative.sets.BitmapFunction;
import org.apache.hadoop.hive.ql.exec.Description;

/** {@code native_set_from_bitmap}. */
@Description(
    name = "native_set_from_bitmap",
    value = "_FUNC_(b, format) - A portable Roaring bitmap as a set of integers",
    extended =
        "The format is 'roaring32' (0 to 4294967295) or 'roaring64' (the bits of a BIGINT).\n"
            + "Example:\n"
            + "  > SELECT native_set_count(_FUNC_(bitmap, 'roaring32')) FROM segments;")
public final class SetFromBitmap extends BitmapFunction {
  @Override
  protected boolean givesBitmap() {
    return false;
  }
}
