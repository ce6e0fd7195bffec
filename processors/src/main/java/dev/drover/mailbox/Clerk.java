package dev.drover.mailbox;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.model.CopyKey;
import dev.drover.model.Kind;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Seen;
import dev.drover.plan.Action;
import dev.drover.plan.Relay;
import dev.drover.store.Braking;
import dev.drover.store.Copy;
import dev.drover.store.Deliveries;
import dev.drover.store.Progress;
import dev.drover.store.Runs;
import dev.drover.store.Sights;
import dev.drover.store.Store;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes the orders for copies on pull edges: notes what each mailbox is to say, and how each copy stands. */
final class Clerk {
    private final Store store;
    private final Braking braking;

    /** Edges that share a render share its letter. */
    private final Cache<Order.Put, Letter> letters =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

    Clerk(Store store, Braking braking) {
        this.store = store;
        this.braking = braking;
    }

    Deliveries.Sequel post(Outbox outbox, CopyKey key, Order order) {
        if (store.copies().forgetIf(key, Clerk::isFinished)) {
            // Should the agent have created it after all, it will say so.
            if (outbox.of(key.object()).removal() == null) {
                outbox.post(key.object(), null);
            }
            return new Deliveries.Sequel(Deliveries.Next.FORGOTTEN, null);
        }
        if (!outbox.isOpen) {
            return new Deliveries.Sequel(Deliveries.Next.REST, null);
        }
        Copy copy = store.copies().track(key);
        Posting posting = skipExpiredHook(key, order)
                .map(action -> action instanceof Action.Delete
                        ? new Posting(null, false, new Order.Remove(false), null, Set.of())
                        : Posting.NONE)
                .orElseGet(() -> outbox.of(key.object()).after(order, facts(outbox, key, copy, order)));
        outbox.post(key.object(), posting);
        Order standing = posting.removal() != null && order instanceof Order.Keep ? posting.removal() : order;
        record(outbox, key, standing, decide(outbox, key, standing));
        if (!(order instanceof Order.Put) || !lacksNamespace(key)) {
            return new Deliveries.Sequel(Deliveries.Next.REST, null);
        }
        store.copies().track(key.namespace());
        if (copy.seen() == null) {
            store.copies().update(key, each -> each.with(each.progress().parked(Action.Need.NAMESPACE)));
        }
        return new Deliveries.Sequel(Deliveries.Next.REST, Action.Need.NAMESPACE);
    }

    /** An agent is not told the status of hub objects, so the hub's side keeps an expired hook from it. */
    private Optional<Action> skipExpiredHook(CopyKey key, Order order) {
        return store.copies()
                .get(key)
                .filter(copy -> store.hub().isExpiredHook(copy.source()))
                .flatMap(copy -> Relay.skipExpiredHook(
                        order, copy.seen(), store.runs().spent(key).orElse(null)));
    }

    static boolean isFinished(Copy copy) {
        return copy.wish() instanceof Copy.Wish.Unwanted && copy.seen() == null;
    }

    /** An agent creates a Namespace only from a letter of its own. */
    private boolean lacksNamespace(CopyKey key) {
        return key.object().isNamespaced()
                && store.copies()
                        .get(key.namespace())
                        .filter(namespace -> namespace.isWanted() && Sights.isLookedFor(namespace))
                        .isEmpty();
    }

    private Posting.Facts facts(Outbox outbox, CopyKey key, Copy copy, Order order) {
        Letter posted = outbox.of(key.object()).letter();
        Relay.Word word = word(outbox, key, order);
        return new Posting.Facts(
                order.intent() instanceof Order.Put put ? letters.get(put, Letter::of) : null,
                copy.seen(),
                order.intent() instanceof Order.Put put
                        && word.isMet()
                        && Relay.isMet(key.object(), put, copy.seen(), word),
                posted != null && outbox.word(key.object(), posted.seal()).answersOrder(),
                order instanceof Order.Keep && copy.wish() instanceof Copy.Wish.Unwanted && !braking.holds(key),
                order.intent() instanceof Order.Put put && hasRun(outbox, key, put));
    }

    /** An agent tells of a Job's run in its report on the letter or, if there is no letter, in its Lease. */
    private boolean hasRun(Outbox outbox, CopyKey key, Order.Put put) {
        String uid = put.origin().uid();
        return key.object().is(Kind.JOB)
                && (outbox.idleJobs.contains(uid) || store.runs().isAt(Runs.Stage.SPENT, key, uid));
    }

    private Relay.Word word(Outbox outbox, CopyKey key, Order order) {
        return outbox.word(
                key.object(),
                order.intent() instanceof Order.Put put
                        ? letters.get(put, Letter::of).seal()
                        : "");
    }

    /** The reports in a mailbox are of unknown age until its agent has been heard from. */
    Action decide(Outbox outbox, CopyKey key, Order order) {
        if (!(order instanceof Order.Keep) && store.edges().get(key.edge()).connections() == 0) {
            return new Action.Wait(Action.Need.EDGE, null);
        }
        Seen seen = store.copies().get(key).map(Copy::seen).orElse(null);
        return skipExpiredHook(key, order)
                .orElseGet(() -> Relay.decide(key.object(), order, seen, word(outbox, key, order)));
    }

    void record(Outbox outbox, CopyKey key, Order order, Action action) {
        Problem said = Optional.of(word(outbox, key, order))
                .filter(Relay.Word::answersOrder)
                .map(Relay.Word::problem)
                .orElse(outbox.obstacle);
        store.copies().update(key, copy -> {
            Progress next = progress(copy, order, action, said);
            return next.equals(copy.progress()) ? copy : copy.with(next);
        });
    }

    private static Progress progress(Copy copy, Order order, Action action, @Nullable Problem ofWrite) {
        if (action instanceof Action.Right right && order.intent() instanceof Order.Put put) {
            Seen.Shape shape = copy.seen() == null ? null : copy.seen().shape();
            return Progress.NONE.withProof(new Progress.Proof(put, shape), right.dropped());
        }
        if (action instanceof Action.Wait wait) {
            Progress waiting = Progress.NONE.withProblem(wait.problem());
            return wait.need() == Action.Need.TURN ? waiting.parked(wait.need()) : waiting;
        }
        return Progress.NONE.withProblem(action instanceof Action.Rest rest ? rest.problem() : ofWrite);
    }
}
