package dev.drover.gateway.access;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Lets callers who ask the hub the same question at the same time share one review. No caller joins a review that has
 * begun, so each answer is newer than its question. Any thread may call it.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class ReviewCoalescer<Q, A> {
    private final Function<Q, CompletableFuture<A>> review;
    private final int maxQuestions;

    /** Has each question that is under review, with the answer for those who have asked it since. */
    @GuardedBy("this")
    private final Map<Q, Optional<CompletableFuture<A>>> underReview = new HashMap<>();

    ReviewCoalescer(Function<Q, CompletableFuture<A>> review, int maxQuestions) {
        this.review = review;
        this.maxQuestions = maxQuestions;
    }

    /** Fails with a 503 while too many other questions are under review. */
    CompletableFuture<A> ask(Q question) {
        CompletableFuture<A> answer = new CompletableFuture<>();
        synchronized (this) {
            Optional<CompletableFuture<A>> waiting = underReview.get(question);
            if (waiting != null) {
                underReview.put(question, Optional.of(waiting.orElse(answer)));
                return waiting.orElse(answer).copy();
            }
            if (underReview.size() >= maxQuestions) {
                return CompletableFuture.failedFuture(
                        GatewayHttp.refusal(503, "the gateway is checking other callers"));
            }
            underReview.put(question, Optional.empty());
        }
        start(question, answer);
        return answer;
    }

    private void start(Q question, CompletableFuture<A> answer) {
        CompletableFuture.completedFuture(question).thenCompose(review).whenComplete((value, failure) -> {
            takeWaiting(question).ifPresent(next -> start(question, next));
            if (failure == null) {
                answer.complete(value);
            } else {
                answer.completeExceptionally(failure);
            }
        });
    }

    private synchronized Optional<CompletableFuture<A>> takeWaiting(Q question) {
        Optional<CompletableFuture<A>> waiting = underReview.getOrDefault(question, Optional.empty());
        underReview.compute(question, (same, before) -> waiting.isEmpty() ? null : Optional.empty());
        return waiting;
    }
}
