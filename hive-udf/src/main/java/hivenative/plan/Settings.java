package hivenative.plan;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;

/** The hook's {@code hivenative.*} settings. A wrong value is an IllegalArgumentException. */
public final class Settings {
  /** The names that {@code hivenative.rewrite} takes. */
  public static final String DISTINCT = "distinct";

  public static final String TOP_N = "top-n";

  private static final List<String> MODES = Arrays.asList("off", "functions", "report", "rewrite");
  private static final List<String> REWRITES = Arrays.asList(DISTINCT, TOP_N);

  private static final String REDUCER_KEYS = "hivenative.reducer.keys";

  private final String mode;
  private final long keysPerReducer;
  private final List<String> rewrites;

  Settings(Configuration conf) {
    mode = read(conf, "hivenative.mode", "rewrite");
    if (!MODES.contains(mode)) {
      throw new IllegalArgumentException("hivenative.mode is '" + mode + "', not one of " + MODES);
    }
    String listed = read(conf, "hivenative.rewrite", String.join(",", REWRITES));
    rewrites = Arrays.asList(listed.isEmpty() ? new String[0] : listed.split("\\s*,\\s*"));
    if (!REWRITES.containsAll(rewrites)) {
      throw new IllegalArgumentException(
          "hivenative.rewrite is '" + listed + "', not a list of " + REWRITES);
    }
    String keys = read(conf, REDUCER_KEYS, "32000000");
    if (!keys.matches("[1-9][0-9]{0,17}")) {
      throw new IllegalArgumentException(REDUCER_KEYS + " is '" + keys + "', not a number above 0");
    }
    keysPerReducer = Long.parseLong(keys);
  }

  private static String read(Configuration conf, String key, String fallback) {
    return conf.get(key, fallback).trim().toLowerCase(Locale.ROOT);
  }

  /** How many keys of a distinct count one reducer is given. */
  public long keysPerReducer() {
    return keysPerReducer;
  }

  boolean isOff() {
    return mode.equals("off");
  }

  /** Whether to apply this rewrite to unchanged SQL. */
  public boolean applies(String rewrite) {
    return mode.equals("rewrite") && rewrites.contains(rewrite);
  }

  /** Whether to log what this rewrite would do, and leave the plan alone. */
  public boolean reports(String rewrite) {
    return mode.equals("report") && rewrites.contains(rewrite);
  }
}
