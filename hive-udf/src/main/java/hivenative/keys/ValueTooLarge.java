package hivenative.keys;

import hivenative.kernel.KernelException;

/** A value is too large for a kernel. Thrown before any kernel has seen its batch. */
public final class ValueTooLarge extends KernelException {
  private static final long serialVersionUID = 1L;

  ValueTooLarge(String message) {
    super(message);
  }
}
