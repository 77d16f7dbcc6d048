package hivenative.sets;

import hivenative.kernel.Slice;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.exec.UDFArgumentTypeException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.BytesWritable;

/** Converts between a set and a Roaring bitmap. */
public abstract class BitmapFunction extends SetFunction {
  private transient boolean wide;

  /** The direction. */
  protected abstract boolean givesBitmap();

  @Override
  protected final int binaryArguments() {
    return 1;
  }

  @Override
  protected final ObjectInspector prepare(ObjectInspector[] arguments) throws UDFArgumentException {
    String value = givesBitmap() ? "a set" : "a bitmap";
    SetArguments.checkNumber(this, arguments.length == 2, value + " and a format");
    String format = SetArguments.constantText(arguments[1]);
    wide = format.equalsIgnoreCase("roaring64");
    if (!wide && !format.equalsIgnoreCase("roaring32")) {
      throw new UDFArgumentTypeException(
          1, "the format must be the constant 'roaring32' or 'roaring64'");
    }
    return PrimitiveObjectInspectorFactory.writableBinaryObjectInspector;
  }

  @Override
  protected final Object apply(Workbench on, Slice[] values, DeferredObject[] arguments) {
    return new BytesWritable(on.kernel().convert(values[0], givesBitmap(), wide));
  }
}
