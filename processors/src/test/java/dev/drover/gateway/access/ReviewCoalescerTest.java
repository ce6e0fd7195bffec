package dev.drover.gateway.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.core.DroverException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ReviewCoalescerTest {
    private final List<CompletableFuture<String>> reviews = new ArrayList<>();
    private final ReviewCoalescer<String, String> coalescer = new ReviewCoalescer<>(
            question -> {
                reviews.add(new CompletableFuture<>());
                return reviews.get(reviews.size() - 1);
            },
            2);

    @Test
    void thoseWhoAskDuringAReviewShareTheNextOneAndNothingIsKept() {
        CompletableFuture<String> first = coalescer.ask("a");
        List<CompletableFuture<String>> later = List.of(coalescer.ask("a"), coalescer.ask("a"));
        reviews.get(0).complete("allowed");
        assertThat(first).isCompletedWithValue("allowed");
        assertThat(later).noneMatch(CompletableFuture::isDone);

        reviews.get(1).complete("denied");
        assertThat(later).map(CompletableFuture::join).containsExactly("denied", "denied");
        assertThat(coalescer.ask("a")).isNotDone();
        assertThat(reviews).hasSize(3);
    }

    @Test
    void aFailureFreesItsPlaceAmongTheQuestions() {
        CompletableFuture<String> first = coalescer.ask("a");
        coalescer.ask("b");
        assertThatThrownBy(coalescer.ask("c")::join).hasRootCauseMessage("the gateway is checking other callers");

        reviews.get(0).completeExceptionally(new DroverException("no hub"));
        assertThat(first).isCompletedExceptionally();
        assertThat(coalescer.ask("c")).isNotDone();
    }
}
