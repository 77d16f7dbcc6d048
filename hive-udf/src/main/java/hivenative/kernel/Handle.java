package hivenative.kernel;

import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongConsumer;

/**
 * A native address that is freed exactly once: by {@link #free}, or else after its owner has become
 * garbage. The thread that watches for garbage runs only while a handle is open, so that it never
 * keeps a closed session's classes, and library, alive.
 */
final class Handle extends PhantomReference<Object> {
  private static final long IDLE_CHECK_MILLIS = 1000;
  private static final ReferenceQueue<Object> ABANDONED = new ReferenceQueue<>();
  private static final Set<Handle> OPEN = new HashSet<>();
  private static boolean watching;

  private final LongConsumer destructor;
  private volatile long address;

  /** The destructor must not refer to the owner. */
  Handle(Object owner, long address, LongConsumer destructor) {
    super(owner, ABANDONED);
    this.address = address;
    this.destructor = destructor;
    synchronized (OPEN) {
      OPEN.add(this);
      if (!watching) {
        Thread watcher = new Thread(Handle::freeAbandoned, "hivenative-cleaner");
        watcher.setDaemon(true);
        watcher.setContextClassLoader(null);
        watcher.start();
        watching = true;
      }
    }
  }

  long address() {
    long current = address;
    if (current == 0) {
      throw new KernelException("native state was used after its task had ended");
    }
    return current;
  }

  boolean isOpen() {
    return address != 0;
  }

  void free() {
    synchronized (OPEN) {
      if (!OPEN.remove(this)) {
        return;
      }
    }
    long freed = address;
    address = 0;
    destructor.accept(freed);
  }

  private static void freeAbandoned() {
    while (true) {
      try {
        Handle abandoned = (Handle) ABANDONED.remove(IDLE_CHECK_MILLIS);
        if (abandoned != null) {
          abandoned.free();
        }
      } catch (InterruptedException ignored) {
        // Stopping now would leak what is still open.
      }
      synchronized (OPEN) {
        watching = !OPEN.isEmpty();
        if (!watching) {
          return;
        }
      }
    }
  }
}
