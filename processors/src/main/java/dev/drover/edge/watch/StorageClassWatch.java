package dev.drover.edge.watch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.watch.ListWatch;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Follows which of one edge's StorageClasses have {@code volumeBindingMode: WaitForFirstConsumer}. A claim of such a
 * class is ready while it is Pending, and nothing in the claim itself tells it from one that cannot be bound.
 */
final class StorageClassWatch implements ListWatch.Listener {
    private static final Kind STORAGE_CLASS = new Kind("storage.k8s.io", "StorageClass");

    private final Set<String> delayedClasses = ConcurrentHashMap.newKeySet();
    private volatile boolean hasAnswer;
    private volatile boolean hasFailed;
    private volatile @Nullable VolumeClaimEventHandler claims;
    private @Nullable ListWatch watch;

    /** Starts a watch, unless there is one that works. */
    void sync(KubeClient server, ApiDiscovery discovery) {
        ApiResource resource = discovery.find(STORAGE_CLASS).orElse(null);
        if (resource == null) {
            answered(false);
        } else if (watch == null || watch.isBroken()) {
            watch = ListWatch.start(server, resource, resource.preferredVersion(), Map.of(), this);
        }
    }

    void stop() {
        Optional.ofNullable(watch).ifPresent(ListWatch::close);
        watch = null;
        hasAnswer = false;
    }

    /** The listener for a new watch of the edge's claims. It is told of each change in the classes. */
    VolumeClaimEventHandler attach(EdgeEventHandler intake) {
        VolumeClaimEventHandler listener = new VolumeClaimEventHandler(intake, this);
        claims = listener;
        return listener;
    }

    /** The watch of the edge's claims has been closed. */
    void detach() {
        Optional.ofNullable(claims).ifPresent(VolumeClaimEventHandler::clear);
        claims = null;
    }

    /** A view of the names. There are none from a failure until the next complete listing. */
    Set<String> delayedClasses() {
        return hasFailed ? Set.of() : delayedClasses;
    }

    /** Whether a listing of the classes has ended, well or not. */
    boolean hasAnswer() {
        return hasAnswer;
    }

    @Override
    public void saw(ObjectKey key, ObjectNode storageClass) {
        if (!storageClass.path("volumeBindingMode").asText().equals("WaitForFirstConsumer")) {
            gone(key);
        } else if (delayedClasses.add(key.name())) {
            changed();
        }
    }

    @Override
    public void gone(ObjectKey key) {
        if (delayedClasses.remove(key.name())) {
            changed();
        }
    }

    @Override
    public void listed(Set<ObjectKey> keys) {
        delayedClasses.removeIf(name -> !keys.contains(new ObjectKey(STORAGE_CLASS, "", name)));
        answered(true);
    }

    /** Claims are still delivered, but are not ready until they are Bound. */
    @Override
    public void failed(Throwable cause) {
        answered(false);
    }

    private void answered(boolean isListed) {
        hasFailed = !isListed;
        hasAnswer = true;
        changed();
    }

    private void changed() {
        Optional.ofNullable(claims).ifPresent(VolumeClaimEventHandler::reassess);
    }
}
