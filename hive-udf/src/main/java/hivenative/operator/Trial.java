package hivenative.operator;

import java.util.function.LongSupplier;

/**
 * Decides whether pruning is worth its work. A trial lasts until the kernel has to send on what it
 * holds. After a poor one the operator steps aside for a while, twice as long each time, and then
 * tries again, since the input may change.
 */
final class Trial {
  /** Hive sorts a row at ten times our cost or more, so dropping a tenth of them pays. */
  private static final double POOR_SHARE_SENT = 0.9;

  /** With a large budget, a trial also ends once it shows that nearly no two rows share a group. */
  private static final long TELLING_ROWS = 1 << 20;

  private static final long FEWEST_REPEATS = 100;
  private static final long FIRST_LOOK = 1 << 16;
  private static final double POOR_SHARE_OF_GROUPS = 0.98;
  private static final long LONGEST_REST = 1 << 10;

  private final int limit;
  private final long expectedRows;

  private long taken;
  private long restInTrials = 8;
  private long rowsToPass;

  Trial(int limit, long expectedRows) {
    this.limit = limit;
    this.expectedRows = expectedRows;
  }

  /** Whether these rows should go past the kernel. */
  boolean passes(int rows) {
    boolean resting = rowsToPass > 0;
    rowsToPass -= resting ? rows : 0;
    return resting;
  }

  /**
   * Counts rows that the kernel took, and those that it sent on meanwhile. Returns whether a rest
   * begins, for which the kernel should be flushed.
   */
  boolean isPoorAfter(int rows, long sent, LongSupplier groups) {
    long before = taken;
    taken += rows;
    boolean doubled = Long.highestOneBit(taken) > before;
    boolean poor =
        sent > 0
            ? sent > POOR_SHARE_SENT * before
            : doubled && taken >= FIRST_LOOK && areTooMany(groups.getAsLong());
    if (poor) {
      rowsToPass = taken * restInTrials;
      restInTrials = Math.min(2 * restInTrials, LONGEST_REST);
      taken = 0;
    } else if (sent > 0) {
      taken = rows;
    }
    return poor;
  }

  /**
   * All groups of the input. Among n groups, k rows in random order repeat one about k^2 / 2n
   * times. No repeats at all may just be a long cycle, and many mean that most groups have been
   * seen.
   */
  private double groupsToCome(long seen) {
    long repeats = taken - seen;
    boolean telling =
        taken >= TELLING_ROWS / 4 && repeats >= FEWEST_REPEATS && repeats < taken / 20;
    return telling ? (double) taken * taken / (2 * repeats) : seen;
  }

  private boolean areTooMany(long groups) {
    // Small groups that could keep every expected row. An estimate that is passed was wrong.
    boolean allFit =
        groups > taken / 2 && taken <= expectedRows && groupsToCome(groups) * limit >= expectedRows;
    return allFit || (taken >= TELLING_ROWS && groups > POOR_SHARE_OF_GROUPS * taken);
  }
}
