package dev.drover.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.model.CopyKey;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.plan.Action;
import dev.drover.plan.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class LatenciesTest {
    private static final String ID = "ConfigMap/shop/settings";
    private static final Order.Put PUT = Fixtures.put(Fixtures.object(ID, "data: {a: b}"), Fixtures.REFUSE);
    private static final Action CREATE = new Action.Create(PUT);
    private static final Problem PROBLEM = new Problem(Reason.REJECTED, "no");

    private final AtomicLong now = new AtomicLong();
    private final Latencies latencies = new Latencies(now::get);

    /** One exchange, which ends a nanosecond after it was queued. */
    private Optional<Long> step(Order order, Action action, Outcome outcome) {
        return latencies
                .follow(new CopyKey("a", Fixtures.key(ID)), now.getAndIncrement(), order, action, outcome)
                .map(Duration::toNanos);
    }

    @Test
    void theTimeSpansEveryStepAndIsGivenOnce() {
        assertThat(step(PUT, new Action.Wait(Action.Need.NAMESPACE, null), null))
                .isEmpty();
        assertThat(step(PUT, CREATE, new Outcome.Written(1))).isEmpty();
        assertThat(step(PUT, new Action.Wait(Action.Need.TIME, null), null)).isEmpty();

        assertThat(step(PUT, new Action.Right(null), null)).contains(4L);
        assertThat(step(PUT, new Action.Right(null), null)).isEmpty();
    }

    @Test
    void aCopyThatARestartFindsRightIsNoChange() {
        step(PUT, new Action.Wait(Action.Need.KIND, null), null);

        assertThat(step(PUT, new Action.Right(null), null)).isEmpty();
    }

    static Stream<Arguments> interruptions() {
        return Stream.of(
                Arguments.of(PUT, CREATE, new Outcome.Refused(PROBLEM, List.of())),
                Arguments.of(PUT, CREATE, new Outcome.Unanswered(PROBLEM)),
                Arguments.of(PUT, new Action.Wait(Action.Need.EDGE, null), null),
                Arguments.of(PUT, new Action.Wait(Action.Need.TIME, PROBLEM), null),
                Arguments.of(new Order.Hold(PUT, "suspended", true), new Action.Rest(PROBLEM), null),
                Arguments.of(new Order.Remove(false), new Action.Delete("u", "1"), new Outcome.Written(2)));
    }

    @ParameterizedTest
    @MethodSource("interruptions")
    void theClockStartsAgainAfter(Order order, Action action, Outcome outcome) {
        step(PUT, new Action.Inspect(), new Outcome.Absent());
        step(order, action, outcome);
        step(PUT, CREATE, new Outcome.Written(3));

        assertThat(step(PUT, new Action.Right(null), null)).contains(2L);
    }
}
