package dev.drover.guest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.edge.ApplyBody;
import dev.drover.edge.Calls;
import dev.drover.hub.Hub;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.Failures;
import dev.drover.kube.Reply;
import dev.drover.kube.Request;
import dev.drover.model.CopyKey;
import dev.drover.model.Edge;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Reason;
import dev.drover.status.Conditions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** Puts a user's object on an edge, or takes it away. The caller's thread waits, and none of the pipeline's. */
public final class EdgeSink {
    private static final String EDGE_API = Kind.EDGE.apiVersion("v1alpha1");
    private static final String NO_EDGE = "the hub has no EdgeCluster of that name";

    private final Hub hub;
    private final Outposts outposts;
    private final Function<String, Optional<String>> freeze;
    private final List<SentCopies> records = new CopyOnWriteArrayList<>();

    /** The last argument says why the pipeline around it may not write to an edge, if there is one and it may not. */
    EdgeSink(Hub hub, Outposts outposts, Function<String, Optional<String>> freeze) {
        this.hub = hub;
        this.outposts = outposts;
        this.freeze = freeze;
    }

    /** From now on, notes there what it is asked to put, whether or not the edge answers. */
    void recordIn(SentCopies record) {
        records.add(record);
    }

    public Receipt put(String edge, Owner owner, Parcel parcel, Duration timeout) {
        return send(new CopyKey(edge, parcel.key()), owner, parcel, parcel.order(owner), timeout);
    }

    public Receipt remove(String edge, Owner owner, Parcel parcel, Duration timeout) {
        return send(new CopyKey(edge, parcel.key()), owner, parcel, new Order.Remove(false), timeout);
    }

    private Receipt send(CopyKey key, Owner owner, Parcel parcel, Order order, Duration timeout) {
        if (key.object().namespace().equals(Marks.SYSTEM_NAMESPACE)
                || key.object().equals(ObjectKey.ofNamespace(Marks.SYSTEM_NAMESPACE))) {
            throw new Refusal(key, Reason.REJECTED, Marks.SYSTEM_NAMESPACE + " is Drover's own");
        }
        HubObject edgeCluster = read(key, timeout);
        Edge edge = Edge.of(edgeCluster);
        if (order instanceof Order.Put && !edge.isPull()) {
            records.forEach(record -> record.add(owner, key, parcel.version()));
        } else {
            records.forEach(record -> record.remove(owner, key));
        }
        hold(edge, edgeCluster).ifPresent(cause -> {
            throw new Refusal(key, Reason.HELD, cause);
        });
        Outpost outpost = outposts.of(edgeCluster);
        try {
            Outpost.Contact contact = outpost.contact(edge, timeout).join();
            if (!parcel.isServedBy(contact.catalog())) { // Its CRD may have come since.
                outpost.doubt();
                contact = outpost.contact(edge, timeout).join();
            }
            Calls calls = new Calls(contact.server(), owner.id(), 0, timeout, ApplyBody::of);
            return new Errand(calls, contact.catalog(), owner, key.edge(), parcel).run(order);
        } catch (CompletionException e) {
            throw Refusal.ofCode(key, Failures.code(e), Failures.describe(e));
        } catch (Refusal e) {
            if (e.reason() == Reason.UNREACHABLE) { // Its credentials may have been replaced.
                outpost.doubt();
            }
            throw e;
        }
    }

    /** Read for each message, so that a suspension counts at once. */
    private HubObject read(CopyKey key, Duration timeout) {
        if (!ApiPaths.isSegment(key.edge())) {
            throw new Refusal(key, Reason.UNREACHABLE, NO_EDGE);
        }
        Reply reply = hub.server()
                .send(Request.get(ApiPaths.object(EDGE_API, "edgeclusters", "", key.edge()))
                        .within(timeout))
                .join();
        if (reply.isNotFound() || (reply.isOk() && !ObjectKey.of(reply.json()).equals(ObjectKey.ofEdge(key.edge())))) {
            outposts.forget(key.edge());
            throw new Refusal(key, Reason.UNREACHABLE, NO_EDGE);
        }
        if (!reply.isOk()) {
            throw Refusal.ofCode(key, reply.code(), "its EdgeCluster cannot be read: " + reply.message());
        }
        return HubObject.of(reply.orThrow());
    }

    private Optional<String> hold(Edge edge, HubObject edgeCluster) {
        JsonNode status = edgeCluster.status().tree();
        if (edge.isSuspended()) {
            return Optional.of("the edge is suspended");
        }
        JsonNode ready = Conditions.find(status, "Ready");
        JsonNode behind = Conditions.find(status, "HubBehind");
        if (ready.path("reason").asText().equals("Duplicate")) {
            return Optional.of(ready.path("message").asText());
        }
        return Conditions.isTrue(behind) ? Optional.of(behind.path("message").asText()) : freeze.apply(edge.name());
    }
}
