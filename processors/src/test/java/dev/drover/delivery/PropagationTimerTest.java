package dev.drover.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.CopyKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.RemovalMode;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.RequestOutcome;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PropagationTimerTest {
    private static final String ID = "ConfigMap/shop/settings";
    private static final DesiredState.Put PUT = Fixtures.put(Fixtures.object(ID, "data: {a: b}"), Fixtures.REFUSE);
    private static final Action CREATE = new Action.Create(PUT);
    private static final Problem PROBLEM = new Problem(ProblemReason.REJECTED, "no");

    private final AtomicLong now = new AtomicLong();
    private final PropagationTimer propagationTimer = new PropagationTimer(now::get);

    /** One exchange, which ends a nanosecond after it was queued. */
    private Optional<Long> step(DesiredState desired, Action action, RequestOutcome outcome) {
        return propagationTimer
                .record(new CopyKey("a", Fixtures.key(ID)), now.getAndIncrement(), desired, action, outcome)
                .map(Duration::toNanos);
    }

    @Test
    void theTimeSpansEveryStepAndIsGivenOnce() {
        assertThat(step(PUT, new Action.Wait(Action.Need.NAMESPACE, null), null))
                .isEmpty();
        assertThat(step(PUT, CREATE, new RequestOutcome.Written(1))).isEmpty();
        assertThat(step(PUT, new Action.Wait(Action.Need.TIME, null), null)).isEmpty();

        assertThat(step(PUT, new Action.InSync(null), null)).contains(4L);
        assertThat(step(PUT, new Action.InSync(null), null)).isEmpty();
    }

    @Test
    void aCopyThatARestartFindsRightIsNoChange() {
        step(PUT, new Action.Wait(Action.Need.KIND, null), null);

        assertThat(step(PUT, new Action.InSync(null), null)).isEmpty();
    }

    static Stream<Arguments> interruptions() {
        return Stream.of(
                Arguments.of(PUT, CREATE, new RequestOutcome.Refused(PROBLEM, List.of())),
                Arguments.of(PUT, CREATE, new RequestOutcome.NoResponse(PROBLEM)),
                Arguments.of(PUT, new Action.Wait(Action.Need.EDGE, null), null),
                Arguments.of(PUT, new Action.Wait(Action.Need.TIME, PROBLEM), null),
                Arguments.of(new DesiredState.Hold(PUT, "suspended", true), new Action.NoOp(PROBLEM), null),
                Arguments.of(
                        new DesiredState.Remove(RemovalMode.AS_RECORDED),
                        new Action.Delete("u", "1"),
                        new RequestOutcome.Written(2)));
    }

    @ParameterizedTest
    @MethodSource("interruptions")
    void theClockStartsAgainAfter(DesiredState desired, Action action, RequestOutcome outcome) {
        step(PUT, new Action.Get(), new RequestOutcome.Absent());
        step(desired, action, outcome);
        step(PUT, CREATE, new RequestOutcome.Written(3));

        assertThat(step(PUT, new Action.InSync(null), null)).contains(2L);
    }
}
