package hivenative.plan;

/** Part of a plan has a shape that we leave to Hive. Thrown before that part is changed. */
public final class Declined extends Exception {
  private static final long serialVersionUID = 1L;

  /** The reason goes into the hook's log line. */
  public Declined(String reason) {
    super(reason, null, false, false);
  }

  /** Declines unless the condition holds. */
  public static void unless(boolean condition, String reason) throws Declined {
    if (!condition) {
      throw new Declined(reason);
    }
  }
}
