package dev.drover.monitor;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.monitor.rules.ContainerImages;
import dev.drover.monitor.rules.ListedCopy.Images;
import dev.drover.state.CopyState;
import dev.drover.state.DeliveryState;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a copy's images from its own renders, which have its overrides and its edge's revision. Thread-safe. */
final class CopyImageReader {
    private static final int MAX_RENDERS = 20_000;

    /** By the hash of a render, which many edges share. */
    private final Cache<String, List<String>> parsed = Caffeine.newBuilder()
            .maximumSize(MAX_RENDERS)
            .executor(Runnable::run)
            .build();

    /**
     * Notes the images of a copy's render. The record of a pull edge's copy keeps no render that has been replaced,
     * though a lost or suspended edge still holds that. Returns whether the render was new, and had to be read.
     */
    boolean remember(CopyState copy) {
        DesiredState.Put put = putOf(copy.renderingToDeliver());
        if (put == null || parsed.getIfPresent(put.hash()) != null) {
            return false;
        }
        parsed.put(put.hash(), ContainerImages.of(put.body()));
        return true;
    }

    Images of(CopyState copy) {
        DesiredState.Put due = putOf(copy.isUnwanted() ? copy.rendering(true) : copy.renderingToDeliver());
        ObservedCopy observed = copy.observed();
        DeliveryState.LastInSync inSync = copy.delivery().lastInSync();
        if (due != null && copy.isInSyncWith(due)) {
            return new Images(imagesOf(due), List.of());
        }

        DeliveryState.Write write = copy.delivery().write();
        List<String> applied = Stream.of(
                        due,
                        putOf(copy.rendering()),
                        inSync == null ? null : inSync.put(),
                        write != null && write.desired() instanceof DesiredState.Put written ? written : null)
                .filter(Objects::nonNull)
                .filter(put ->
                        observed != null && put.hash().equals(observed.spec().hash()))
                .findFirst()
                .map(this::imagesOf)
                .or(() -> Optional.ofNullable(observed)
                        .map(held -> parsed.getIfPresent(held.spec().hash())))
                .orElse(List.of());
        List<String> awaited = due == null ? List.of() : imagesOf(due);
        return new Images(
                applied,
                awaited.stream().filter(image -> !applied.contains(image)).toList());
    }

    private static DesiredState.@Nullable Put putOf(CopyState.@Nullable Rendering rendering) {
        return rendering == null ? null : rendering.put();
    }

    private List<String> imagesOf(DesiredState.Put put) {
        return parsed.get(put.hash(), same -> ContainerImages.of(put.body()));
    }
}
