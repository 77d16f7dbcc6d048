package hivenative.kernel;

import org.apache.hadoop.hive.ql.metadata.HiveException;

/** A failure of the native library, or of loading it. The message is written for the user. */
public class KernelException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Called from C too. It takes no cause: Tez does not retry a task whose cause is an Error. */
  public KernelException(String message) {
    super("hive-native: " + message);
  }

  /** For a scalar function to throw: where Hive runs one while it fetches, it hides any other. */
  public HiveException checked() {
    return new HiveException(getMessage(), this);
  }
}
