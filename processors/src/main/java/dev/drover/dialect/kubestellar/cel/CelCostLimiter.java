package dev.drover.dialect.kubestellar.cel;

import dev.cel.common.ast.CelExpr;
import dev.cel.common.values.CelByteString;
import dev.drover.core.DroverException;
import dev.drover.core.Ticker;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Limits the cost of one StatusCollector run, on one thread, since the CEL library counts only iterations. A step is
 * one node evaluated, or one element or eight characters of a value that is read. An operand is charged before the
 * operation gets it, so nothing larger than the budget is ever built.
 */
public final class CelCostLimiter {
    /** The limit for one expression on one row. */
    static final int MAX_STEPS = 200_000;

    /** The limit for all expressions of a collector on all rows. */
    static final int MAX_RUN_STEPS = 3_000_000;

    /** The limit for one run. The steps are used up well before, unless the machine is very slow. */
    static final Duration TIME_LIMIT = Duration.ofSeconds(10);

    static final String RUN_EXHAUSTED = "the collector takes over " + MAX_RUN_STEPS + " steps for all edges";
    static final String TOO_SLOW = "the collector did not finish within " + TIME_LIMIT.toSeconds() + " s";
    static final int MAX_VALUE_DEPTH = 100;

    private static final int CHARACTERS_PER_STEP = 8;
    private static final int COMPARISONS_PER_STEP = 512;
    private static final int REGEX_MOVES_PER_STEP = 32;

    /** An error is an exception with a stack trace, even where || or a macro absorbs it. */
    private static final int STEPS_PER_FAILURE = 100;

    /** A repeated map key fails without being reported, so every key is charged a share of a failure. */
    private static final int STEPS_PER_KEY = 10;

    private final Ticker ticker;
    private final long startedAt;
    private final Map<Long, Long> haystacks = new HashMap<>();
    private Map<Long, CelNodeCost> costs = Map.of();
    private long runSteps;
    private long steps;
    private boolean isTimedOut;
    private long expected = CelNodeCost.ANY;

    /** Once set, this exception fails every further node, since CEL would absorb a single error. */
    private @Nullable DroverException exceeded;

    public CelCostLimiter(Ticker ticker) {
        this.ticker = ticker;
        this.startedAt = ticker.nanos();
    }

    boolean isRunExhausted() {
        return isTimedOut || runSteps > MAX_RUN_STEPS;
    }

    boolean isTimedOut() {
        return isTimedOut;
    }

    public long runSteps() {
        return runSteps;
    }

    /** Begins the evaluation of one expression. */
    void start(Map<Long, CelNodeCost> costs) {
        this.costs = costs;
        steps = 0;
        expected = CelNodeCost.ANY;
        exceeded = null;
        spend(0);
    }

    /** CEL's evaluation listener: receives each node's value, operands first. A node that fails is not reported. */
    void count(CelExpr node, Object value) {
        CelNodeCost nodeCost = Objects.requireNonNull(costs.get(node.id()));
        spend(expected == CelNodeCost.ANY || expected == node.id() ? 1 : STEPS_PER_FAILURE);
        expected = nodeCost.next();
        boolean isCollection = value instanceof List<?> || value instanceof Map<?, ?>;
        boolean isRead =
                switch (nodeCost.role()) {
                    case PASSED, RANGE -> false;
                    case MEASURED -> !isCollection;
                    case SEARCHED -> !(value instanceof Map<?, ?>);
                    case READ, KEY, CONDITION, HAYSTACK, NEEDLE, PATTERN -> true;
                };
        if (isRead) {
            read(value, 0);
        }
        String text = value instanceof String string ? string : "";
        switch (nodeCost.role()) {
            case KEY -> spend(STEPS_PER_KEY);
            case CONDITION -> spend(value instanceof Boolean ? 0 : STEPS_PER_FAILURE);
            case RANGE -> spend(isCollection ? 0 : STEPS_PER_FAILURE);
            case HAYSTACK -> haystacks.put(node.id(), (long) text.length());
            case NEEDLE -> spend(haystackOf(nodeCost) * text.length() / COMPARISONS_PER_STEP);
            case PATTERN -> match(haystackOf(nodeCost), text);
            default -> {}
        }
    }

    /** Charges for an evaluation that ended in an error, and throws if a limit is the real cause. */
    void countFailure() {
        spend(STEPS_PER_FAILURE);
    }

    void requireWithinLimits() {
        if (exceeded != null) {
            throw exceeded;
        }
    }

    private long haystackOf(CelNodeCost nodeCost) {
        return haystacks.getOrDefault(nodeCost.haystack(), 0L);
    }

    private void match(long length, String pattern) {
        // The pattern is compiled on every call, and is scanned here even if it is then refused.
        spend(pattern.length());
        RegexSize.error(pattern).ifPresent(this::abort);
        long size = RegexSize.of(pattern);
        spend(size + length * size / REGEX_MOVES_PER_STEP);
    }

    private void read(Object value, int depth) {
        if (depth > MAX_VALUE_DEPTH) {
            abort("a value is nested over " + MAX_VALUE_DEPTH + " deep");
        }
        if (value instanceof String text) {
            spend(text.length() / CHARACTERS_PER_STEP);
        } else if (value instanceof CelByteString bytes) {
            spend(bytes.size() / CHARACTERS_PER_STEP);
        } else if (value instanceof List<?> list) {
            spend(list.size());
            list.forEach(item -> read(item, depth + 1));
        } else if (value instanceof Map<?, ?> map) {
            spend(map.size());
            map.forEach((key, item) -> {
                read(key, depth + 1);
                read(item, depth + 1);
            });
        }
    }

    private void spend(long cost) {
        requireWithinLimits();
        // Work that is refused is not done, so one row cannot take more than its share of the run.
        runSteps += Math.min(cost, MAX_STEPS + 1 - steps);
        steps += cost;
        isTimedOut = ticker.hasPassed(TIME_LIMIT, startedAt);
        if (isRunExhausted()) {
            abort(isTimedOut ? TOO_SLOW : RUN_EXHAUSTED);
        }
        if (steps > MAX_STEPS) {
            abort("the expression takes over " + MAX_STEPS + " steps");
        }
    }

    private void abort(String cause) {
        runSteps += STEPS_PER_FAILURE;
        exceeded = new DroverException(cause);
        throw exceeded;
    }
}
