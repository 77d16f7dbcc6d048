package hivenative.kernel;

/** A failure of the native library, or of loading it. The message is written for the user. */
public class KernelException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Called from C too. It takes no cause: Tez does not retry a task whose cause is an Error. */
  public KernelException(String message) {
    super("hive-native: " + message);
  }
}
