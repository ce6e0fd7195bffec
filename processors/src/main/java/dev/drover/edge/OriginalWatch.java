package dev.drover.edge;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ApiServer;
import dev.drover.kube.Failures;
import dev.drover.kube.Watch;
import dev.drover.model.Catalog;
import dev.drover.model.CopyKey;
import dev.drover.model.Document;
import dev.drover.model.DroverException;
import dev.drover.model.Json;
import dev.drover.model.ObjectKey;
import dev.drover.model.Originals;
import dev.drover.model.Resource;
import dev.drover.store.Event;
import dev.drover.store.Store;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Follows the objects of one edge's own that a dialect asks to be shown. It never writes to the edge. */
final class OriginalWatch {
    private final Store store;
    private final String edge;
    private Optional<Originals.Interest> followed = Optional.empty();
    private @Nullable Watch watch;

    OriginalWatch(Store store, String edge) {
        this.store = store;
        this.edge = edge;
    }

    /** Starts, changes or ends the watch, as the hub now asks. */
    synchronized void follow(ApiServer server, Catalog catalog) {
        Optional<Originals.Interest> asked = store.hub().dialects().all().stream()
                .flatMap(dialect -> dialect.interest(edge, store.hub()).stream())
                .findFirst();
        if (!asked.equals(followed)) {
            stop();
            followed = asked;
        }
        if (asked.isPresent() && (watch == null || watch.isBroken())) {
            start(server, catalog, asked.get());
        }
    }

    private void start(ApiServer server, Catalog catalog, Originals.Interest interest) {
        Intake intake = new Intake(interest);
        // A failure stays on show while it is tried again.
        intake.announce(
                false, Optional.ofNullable(store.showcase().byEdge().get(edge)).flatMap(Originals::failure));
        Resource resource = catalog.find(interest.kind()).orElse(null);
        if (resource == null) {
            intake.failed(new DroverException("it does not serve the kind"));
        } else {
            watch = Watch.start(
                    server, resource, resource.preferredVersion(), Map.of(interest.label(), interest.value()), intake);
        }
    }

    synchronized void stop() {
        Optional.ofNullable(watch).ifPresent(Watch::close);
        watch = null;
        store.showcase().remove(edge);
    }

    private final class Intake implements Watch.Listener {
        private final Originals.Interest interest;
        private final Map<ObjectKey, Document> objects = new ConcurrentHashMap<>();

        Intake(Originals.Interest interest) {
            this.interest = interest;
        }

        @Override
        public void saw(ObjectKey key, ObjectNode object) {
            if (objects.size() >= Originals.MOST && !objects.containsKey(key)) {
                throw new DroverException("it has more than " + Originals.MOST + " with that label");
            }
            Json.remove(object, "/metadata", "managedFields");
            objects.put(key, Document.of(object));
            tell(key);
        }

        @Override
        public void gone(ObjectKey key) {
            objects.remove(key);
            tell(key);
        }

        private void tell(ObjectKey key) {
            store.showcase().feed().publish(new Event.OfCopy(Event.Type.CHANGED, new CopyKey(edge, key)));
        }

        @Override
        public void listed(Set<ObjectKey> keys) {
            announce(true, Optional.empty());
        }

        @Override
        public void failed(Throwable cause) {
            announce(false, Optional.of("the edge cannot list " + interest.kind() + ": " + Failures.describe(cause)));
        }

        void announce(boolean isComplete, Optional<String> failure) {
            store.showcase()
                    .put(edge, new Originals(interest, Collections.unmodifiableMap(objects), isComplete, failure));
        }
    }
}
