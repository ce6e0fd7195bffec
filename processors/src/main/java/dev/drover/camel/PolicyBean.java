package dev.drover.camel;

import dev.drover.hub.StatusWrite;
import dev.drover.hub.StatusWriter;
import dev.drover.model.Choice;
import dev.drover.model.Dialect;
import dev.drover.model.Document;
import dev.drover.model.DroverException;
import dev.drover.model.HubObject;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.store.FleetView;
import dev.drover.store.Selections;
import dev.drover.store.Store;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.Exchange;
import org.apache.camel.Message;

/** The bean {@code policies}: chooses a policy's edges, and puts the choice into force once it is saved. */
public final class PolicyBean {
    private static final String PROPOSAL = "DroverProposal";

    private record Proposal(Policy policy, String uid, Choice choice) {}

    private final Store store;

    /** The hub's cache can be behind the last choice that was saved. */
    private final Map<ObjectKey, Proposal> saved = new ConcurrentHashMap<>();

    PolicyBean(Store store) {
        this.store = store;
    }

    public List<ObjectKey> all() {
        return List.copyOf(store.hub().policies().keySet());
    }

    /**
     * Says in a header whether the choice is Gone, Waiting, Saved or Unsaved. If Unsaved, the body is the write.
     * Another header has the time until it may lapse, as when a lost edge is to be replaced.
     */
    public void choose(Exchange exchange) {
        Message message = exchange.getMessage();
        ObjectKey key = message.getBody(ObjectKey.class);
        message.setHeader(Headers.OBJECT, key);
        HubObject object = store.hub().get(key).orElse(null);
        Policy policy = store.hub().policies().get(key);
        if (object == null || policy == null) {
            saved.remove(key);
            store.demand().forget(key);
            message.setHeader(Headers.CHOICE, "Gone");
            return;
        }
        Dialect dialect = store.hub().dialects().of(key.kind()).orElseThrow();
        Optional<Choice> last = Optional.ofNullable(saved.get(key))
                .filter(proposal -> proposal.uid().equals(object.uid()))
                .map(Proposal::choice);
        FleetView fleet = new FleetView(
                store, policy, store.hub(), last.map(Choice::edges).orElseGet(() -> dialect.savedChoice(object)));
        Choice choice = store.hub().isSettled() ? policy.choose(fleet) : new Choice.Waiting();
        message.setHeader(Headers.DELAY, fleet.expiry().orElse(null));
        exchange.setProperty(PROPOSAL, new Proposal(policy, object.uid(), choice));
        if (choice instanceof Choice.Chosen && !isSaved(choice, last, object, dialect)) {
            message.setHeader(Headers.CHOICE, "Unsaved");
            message.setBody(new StatusWrite(object, Document.of(dialect.choiceAsStatus(choice)), true));
        } else {
            message.setHeader(Headers.CHOICE, choice instanceof Choice.Waiting ? "Waiting" : "Saved");
        }
    }

    private static boolean isSaved(Choice choice, Optional<Choice> last, HubObject policy, Dialect dialect) {
        return dialect.isSaved(policy, choice)
                && last.map(dialect::choiceAsStatus).stream().allMatch(dialect.choiceAsStatus(choice)::equals);
    }

    public void requireSaved(StatusWriter.Result result) {
        if (result.verdict() != StatusWriter.Verdict.WRITTEN) {
            throw new DroverException("its choice of edges could not be saved: " + result.detail());
        }
    }

    /** Puts the choice into force, and returns the objects whose copies that, or an edit of the rules, can change. */
    public List<ObjectKey> commit(Exchange exchange) {
        ObjectKey key = exchange.getMessage().getHeader(Headers.OBJECT, ObjectKey.class);
        Proposal proposal = exchange.getProperty(PROPOSAL, Proposal.class);
        Selections selections = store.demand().selections();
        Set<ObjectKey> objects = new LinkedHashSet<>();
        if (proposal == null) {
            objects.addAll(selections.objectsOf(key));
        } else if (!proposal.choice().equals(store.demand().choice(proposal.policy()))) {
            if (proposal.choice() instanceof Choice.Chosen) {
                saved.put(key, proposal);
            }
            store.demand().commit(proposal.policy(), proposal.choice());
            objects.addAll(selections.objectsOf(key));
        }
        objects.addAll(selections.deselected());
        // Namespaces and CRDs go first, so that little has to wait for them.
        return objects.stream()
                .sorted(Comparator.comparing(object -> !object.isContainer()))
                .toList();
    }
}
