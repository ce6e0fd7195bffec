package dev.drover.render;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.core.DroverException;
import dev.drover.state.CopyState;
import java.time.Duration;
import java.util.Optional;

/** Caches renders and failed overrides by their inputs, so that edges with equal inputs share one. Thread-safe. */
final class RenderCache {
    /** A render lives for as long as any copy refers to it. */
    private final Cache<CopyState.Variant, CopyState.Rendering> renders =
            Caffeine.newBuilder().weakValues().executor(Runnable::run).build();

    /** A dialect's overrides fail the same way at each retry, and may use up their whole cost limit each time. */
    private final Cache<CopyState.Variant, String> failures = Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofMinutes(2))
            .executor(Runnable::run)
            .build();

    Optional<CopyState.Rendering> find(CopyState.Variant variant) {
        return Optional.ofNullable(renders.getIfPresent(variant));
    }

    /** Adds a render, or returns the equal render that another exchange has added meanwhile. */
    CopyState.Rendering share(CopyState.Rendering rendering) {
        return renders.asMap().merge(rendering.variant(), rendering, (first, second) -> first);
    }

    /** Runs the overrides of a variant, or repeats their recent failure without running them. */
    void runOverrides(CopyState.Variant variant, Runnable overrides) {
        String failure = failures.getIfPresent(variant);
        if (failure != null) {
            throw new DroverException(failure);
        }
        try {
            overrides.run();
        } catch (DroverException e) {
            failures.put(variant, String.valueOf(e.getMessage()));
            throw e;
        }
    }
}
