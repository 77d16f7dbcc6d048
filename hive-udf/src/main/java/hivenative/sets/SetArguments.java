package hivenative.sets;

import hivenative.kernel.Slice;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentLengthException;
import org.apache.hadoop.hive.ql.exec.UDFArgumentTypeException;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.BinaryObjectInspector;
import org.apache.hadoop.io.BytesWritable;

/** Checks and reads the arguments of the functions on stored sets. */
public final class SetArguments {
  private SetArguments() {}

  /** The SQL name of a function. */
  public static String nameOf(Object function) {
    return function.getClass().getAnnotation(Description.class).name();
  }

  /** Unless {@code right}, says what the function takes. */
  public static void checkNumber(Object function, boolean right, String takes)
      throws UDFArgumentLengthException {
    if (!right) {
      throw new UDFArgumentLengthException(nameOf(function) + " takes " + takes);
    }
  }

  /** Allows BINARY, and the type of a bare NULL. */
  public static void checkBinary(Object function, int position, String type)
      throws UDFArgumentTypeException {
    if (!type.equals("binary") && !type.equals("void")) {
      String argument = "argument " + (position + 1) + " of " + nameOf(function);
      throw new UDFArgumentTypeException(position, argument + " must be BINARY, not " + type);
    }
  }

  /** The text of a constant string, or "" for any other argument. */
  public static String constantText(ObjectInspector argument) {
    Object value =
        argument instanceof ConstantObjectInspector
            ? ((ConstantObjectInspector) argument).getWritableConstantValue()
            : null;
    return value == null ? "" : value.toString().trim();
  }

  /** Borrows a value that has passed {@link #checkBinary}, or is a partial. Null for NULL. */
  public static Slice bytesOf(Object value, ObjectInspector inspector) {
    if (value instanceof byte[]) {
      return Slice.of((byte[]) value);
    }
    Object writable =
        value != null
                && !(value instanceof BytesWritable)
                && inspector instanceof BinaryObjectInspector
            ? ((BinaryObjectInspector) inspector).getPrimitiveWritableObject(value)
            : value;
    return writable instanceof BytesWritable
        ? new Slice(
            ((BytesWritable) writable).getBytes(), 0, ((BytesWritable) writable).getLength())
        : null;
  }
}
