package hivenative.topn;

import java.util.Locale;

/**
 * How tied rows are numbered, in the order of {@code hn_ties}: from the fewest kept to the most.
 */
public enum Ties {
  ROW_NUMBER,
  RANK,
  DENSE_RANK;

  /** The rule of the window function with this name, or null. */
  public static Ties named(String name) {
    for (Ties ties : values()) {
      if (ties.toString().equalsIgnoreCase(name)) {
        return ties;
      }
    }
    return null;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
