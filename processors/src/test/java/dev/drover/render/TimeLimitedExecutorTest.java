package dev.drover.render;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TimeLimitedExecutorTest {
    private final TimeLimitedExecutor executor =
            new TimeLimitedExecutor("the code", Duration.ofSeconds(1), 2, Thread::new);
    private final CompletableFuture<String> never = new CompletableFuture<>();

    @AfterEach
    void end() {
        never.complete("");
        executor.close();
    }

    @Test
    void aCallThatOverrunsFailsAndIsInterrupted() {
        CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
        CompletableFuture<Boolean> result = executor.submit("a", () -> {
            try {
                new CountDownLatch(1).await();
                return false;
            } catch (InterruptedException e) {
                return interrupted.complete(true);
            }
        });
        assertThatThrownBy(result::join).hasMessageContaining("the code did not finish within 1 s");
        assertThat(interrupted).succeedsWithin(Duration.ofMinutes(1));
    }

    @Test
    void aCallThatIgnoresTheInterruptIsNotRepeated() {
        AtomicInteger calls = new AtomicInteger();
        Callable<String> stuck = () -> calls.incrementAndGet() + never.join();
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(executor.submit("a", stuck)::join).hasMessageContaining("did not finish");
        }
        assertThat(calls).hasValue(1);
    }

    @Test
    void theThreadsHaveAMaximum() {
        assertThat(executor.submit("a", never::join)).isNotNull();
        assertThat(executor.submit("b", never::join)).isNotNull();
        assertThatThrownBy(executor.submit("c", () -> "")::join).hasMessageContaining("all 2 of its threads");
    }
}
