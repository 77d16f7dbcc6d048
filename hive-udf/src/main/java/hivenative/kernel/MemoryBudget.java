package hivenative.kernel;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/** How much native memory one task may hold before it flushes or spills. */
final class MemoryBudget {
  static final String SETTING = "hivenative.memory.mb";

  private static final long MB = 1 << 20;
  private static final long FLOOR = 32 * MB;
  private static final long CEILING = 8192 * MB;

  /** Where many tasks share one process, whose native memory someone else has sized. */
  private static final long SHARED_PROCESS = 64 * MB;

  /** Thread stacks, direct buffers, the compiler's arenas, and classes that are yet to load. */
  private static final long JVM_RESERVE = 80 * MB;

  /** What Hive's classes and compiled code come to, which a new container has yet to reach. */
  private static final long SETTLED_NON_HEAP = 128 * MB;

  /** For the container's other processes, and for what the heap touches between two looks. */
  private static final long MARGIN = 16 * MB;

  private static final Pattern MAX_HEAP = Pattern.compile("-Xmx(\\d+)([kmgtKMGT]?)");

  /** The most that the task gets. */
  final long bytes;

  /** The resident size past which the process is killed; 0 where that is not ours to watch. */
  private long limit;

  MemoryBudget(Task task) {
    String chosen = task.setting(SETTING);
    if (chosen != null && !chosen.trim().isEmpty()) {
      bytes = megabytes(SETTING, chosen.trim(), CEILING / MB) * MB;
    } else if (task.isSpark() || isLlap()) {
      bytes = SHARED_PROCESS;
    } else if (task.conf() == null || System.getenv("CONTAINER_ID") == null) {
      bytes = bounded(Runtime.getRuntime().maxMemory() / 4);
    } else {
      long container = containerBytes(task);
      bytes = bounded(headroom(container, maxHeapBytes(), nonHeapBytes()));
      // A heap past the request shows that YARN granted more, and then what is free is unknown.
      limit = maxHeapBytes() < container ? container : 0;
    }
  }

  /** Whether the budget may include memory that the heap has yet to touch, and will want back. */
  boolean isWatched() {
    return limit > 0;
  }

  /** What the process may still take: negative when it is too near its limit. */
  long spareBytes() {
    return limit - MARGIN - residentBytes();
  }

  private static long bounded(long bytes) {
    return Math.min(Math.max(bytes, FLOOR), CEILING);
  }

  /** What the container has left once the heap has grown to its limit, as in time it will. */
  static long headroom(long container, long maxHeap, long nonHeap) {
    long collectorTables = maxHeap / 25;
    return container
        - maxHeap
        - collectorTables
        - Math.max(nonHeap, SETTLED_NON_HEAP)
        - JVM_RESERVE;
  }

  /** Reads the value of a setting in megabytes. */
  static int megabytes(String setting, String value, long most) {
    if (!value.matches("[1-9][0-9]{0,3}") || Integer.parseInt(value) > most) {
      throw new KernelException(
          setting + " must be a number from 1 to " + most + ", not '" + value + "'");
    }
    return Integer.parseInt(value);
  }

  private static boolean isLlap() {
    return System.getenv("LLAP_DAEMON_HOME") != null;
  }

  /** YARN may grant more, in steps that depend on its scheduler; it never grants less. */
  private static long containerBytes(Task task) {
    Configuration conf = task.conf();
    long requested = task.isTez() ? conf.getLong("hive.tez.container.size", -1) : -1;
    if (requested <= 0) {
      String kind = task.isTez() || task.isMap() ? "map" : "reduce";
      requested = conf.getLong("mapreduce." + kind + ".memory.mb", -1);
    }
    return (requested > 0 ? requested : 1024) * MB;
  }

  /** Runtime.maxMemory() leaves a survivor space out, which the container still pays for. */
  private static long maxHeapBytes() {
    long bytes = Runtime.getRuntime().maxMemory();
    for (String argument : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
      Matcher match = MAX_HEAP.matcher(argument);
      if (match.matches()) {
        String unit = match.group(2).toLowerCase(Locale.ROOT);
        bytes =
            Long.parseLong(match.group(1))
                << (unit.isEmpty() ? 0 : 10 * (1 + "kmgt".indexOf(unit)));
      }
    }
    return bytes;
  }

  /** The larger of what the JVM admits to, and what is resident beyond the heap. */
  private static long nonHeapBytes() {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    return Math.max(
        memory.getNonHeapMemoryUsage().getCommitted(),
        residentBytes() - memory.getHeapMemoryUsage().getCommitted());
  }

  private static long residentBytes() {
    try {
      for (String line : Files.readAllLines(Paths.get("/proc/self/status"))) {
        if (line.startsWith("VmRSS:")) {
          return Long.parseLong(line.replaceAll("\\D", "")) << 10;
        }
      }
      return 0;
    } catch (IOException e) {
      return 0;
    }
  }
}
