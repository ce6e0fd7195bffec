package dev.drover.store;

import dev.drover.model.CopyKey;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.plan.Action;
import dev.drover.plan.Outcome;
import dev.drover.plan.Sight;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Records what an action came to, and says what follows from it. */
public final class Deliveries {
    public enum Next {
        /** An event will say when there is more to do. */
        REST,
        /** The watch should soon show the last write. If it does not, look again. */
        AWAIT,
        /** The next step follows at once. */
        AGAIN,
        /** Try again, a little later each time. */
        RETRY,
        /** The copy is neither wanted nor held, and its record is gone. */
        FORGOTTEN
    }

    /** The need is what another exchange must see to first. */
    public record Sequel(Next next, Action.@Nullable Need need) {}

    private record Result(Progress progress, Next next, Action.@Nullable Need need) {
        Result(Progress progress, Next next) {
            this(progress, next, null);
        }
    }

    private final Store store;

    public Deliveries(Store store) {
        this.store = store;
    }

    /** The sight is the one that the action was decided on. Only a call has an outcome. */
    public Sequel record(CopyKey key, Order order, Sight sight, Action action, @Nullable Outcome outcome) {
        Progress before = store.copies().get(key).map(Copy::progress).orElse(Progress.NONE);
        Result result =
                outcome == null ? withoutCall(before, order, sight, action) : afterCall(key, before, order, outcome);
        Optional<Copy> after = store.copies().update(key, copy -> copy.with(result.progress()));
        if (store.copies().forgetIf(key, this::isFinished)) {
            return new Sequel(Next.FORGOTTEN, null);
        }
        boolean isAwaited = after.filter(copy -> copy.isAwaited(store.ticker())).isPresent();
        if (outcome instanceof Outcome.Written && !isAwaited) {
            return new Sequel(Next.AGAIN, null); // The watch was quicker, or the write changed nothing.
        }
        return new Sequel(isAwaited && result.next() == Next.REST ? Next.AWAIT : result.next(), result.need());
    }

    private boolean isFinished(Copy copy) {
        return copy.wish() instanceof Copy.Wish.Unwanted && copy.seen() == null && !copy.isAwaited(store.ticker());
    }

    private static Result withoutCall(Progress progress, Order order, Sight sight, Action action) {
        if (action instanceof Action.Right right && order instanceof Order.Put put && sight.copy() != null) {
            return new Result(
                    progress.withProof(new Progress.Proof(put, sight.copy().shape()), right.dropped()), Next.REST);
        }
        if (action instanceof Action.Borrow && order instanceof Order.Put put) {
            // No watch shows another's Namespace, so it is looked at again from time to time.
            return new Result(progress.withProof(new Progress.Proof(put, null), null), Next.RETRY);
        }
        if (!(action instanceof Action.Wait wait)) {
            return new Result(
                    progress.withProblem(action instanceof Action.Rest rest ? rest.problem() : null), Next.REST);
        }
        Progress waiting = progress.withProblem(wait.problem() == null ? progress.problem() : wait.problem());
        return switch (wait.need()) {
            case EDGE -> new Result(waiting, Next.REST);
            case KIND -> new Result(waiting, wait.problem() == null ? Next.REST : Next.RETRY, wait.need());
            case NAMESPACE -> new Result(waiting.parked(), Next.REST, wait.need());
            case TIME -> new Result(waiting, Next.RETRY);
        };
    }

    private Result afterCall(CopyKey key, Progress progress, Order order, Outcome outcome) {
        long now = store.ticker().nanos();
        if (outcome instanceof Outcome.Written written) {
            return new Result(progress.withWrite(new Progress.Write(order, written.version(), now)), Next.REST);
        }
        if (outcome instanceof Outcome.Refused refused) {
            return new Result(progress.withRefusal(refused), Next.RETRY);
        }
        if (outcome instanceof Outcome.Stale) {
            return new Result(progress.withProblem(progress.problem()), Next.RETRY);
        }
        if (outcome instanceof Outcome.Lacking lacking) {
            // Why the Namespace is missing says more than that it is.
            Problem cause = store.copies()
                    .get(key.namespace())
                    .filter(namespace -> lacking.need() == Action.Need.NAMESPACE)
                    .map(namespace -> namespace.progress().problem())
                    .orElse(lacking.problem());
            return new Result(progress.withProblem(cause), Next.RETRY, lacking.need());
        }
        return new Result(progress.withStep(new Progress.Step(order, outcome, now)), Next.AGAIN);
    }

    /** The copies that were waiting for a Namespace, if they need wait no longer. */
    public List<CopyKey> waitingFor(CopyKey key) {
        if (store.copies().get(key).filter(Sights::isLookedFor).isEmpty()) {
            return List.of();
        }
        return store.copies()
                .on(
                        key.edge(),
                        (object, copy) -> copy.progress().isParked()
                                && object.namespace().equals(key.object().name()))
                .toList();
    }
}
