package dev.drover.cli.command;

import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.PolicyNames;
import dev.drover.cli.hub.TeamOption;
import dev.drover.cli.hub.TimeoutOption;
import dev.drover.cli.output.FleetOverview;
import dev.drover.cli.output.OverviewTables;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.DroverException;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.hub.ReadOnlyHubWatcher;
import dev.drover.kube.ClientExceptions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code drover wait}: blocks until policies are Ready for the hub's current objects. */
@Command(name = "wait", description = "Wait until policies are Ready for what the hub holds now. Writes nothing.")
public final class WaitCommand extends HubCommand implements Callable<Integer> {
    /** The first list of the hub gets this long even under a shorter timeout, so that there is a result. */
    private static final Duration FIRST_LIST_TIMEOUT = Duration.ofSeconds(30);

    private static final long POLL_MILLIS = 250;

    private final Ticker ticker = System::nanoTime;
    private final Map<PolicyWaiter, String> printedWaits = new HashMap<>();

    @Parameters(paramLabel = "POLICY", arity = "1..*", description = "The names of Propagations or TeamPropagations.")
    private List<String> names = List.of();

    @Mixin
    private TeamOption team;

    @Mixin
    private TimeoutOption timeout;

    @Override
    public Integer call() throws InterruptedException {
        try (BlockingKubeClient hub = options.connect()) {
            List<ObjectKey> policies = names.stream()
                    .map(name -> team.policy(hub, name))
                    .distinct()
                    .toList();
            Map<String, ReadOnlyHubWatcher> byNamespace = new HashMap<>();
            try {
                List<PolicyWaiter> waiters = new ArrayList<>();
                for (ObjectKey policy : policies) {
                    ReadOnlyHubWatcher watcher =
                            byNamespace.computeIfAbsent(policy.namespace(), same -> watcherFor(hub, policy));
                    waiters.add(new PolicyWaiter(policy, watcher));
                }
                report(waiters, await(byNamespace.values(), waiters));
                return 0;
            } catch (CompletionException e) {
                throw new DroverException("cannot read the hub: " + ClientExceptions.describe(e), e);
            } finally {
                byNamespace.values().forEach(ReadOnlyHubWatcher::close);
            }
        }
    }

    private ReadOnlyHubWatcher watcherFor(BlockingKubeClient hub, ObjectKey policy) {
        hub.requireInstalled(PolicyNames.plural(policy), policy.namespace());
        return new ReadOnlyHubWatcher(hub.server(), policy.namespace(), ticker);
    }

    /** Returns the policies that are not Ready when the time is up, each with the reason. */
    private Map<PolicyWaiter, String> await(Collection<ReadOnlyHubWatcher> watchers, List<PolicyWaiter> waiters)
            throws InterruptedException {
        long start = ticker.nanos();
        Semaphore changes = new Semaphore(0);
        watchers.forEach(watcher -> watcher.hubCache().changes().subscribe(event -> changes.release()));
        while (true) {
            boolean isListing = waiters.stream().anyMatch(PolicyWaiter::isListing);
            waiters.forEach(PolicyWaiter::syncWatches);
            Map<PolicyWaiter, String> notReady = new LinkedHashMap<>();
            waiters.forEach(waiter -> waiter.notReadyReason().ifPresent(why -> notReady.put(waiter, why)));
            boolean isTimeUp = ticker.hasPassed(timeout.limit, start)
                    && (!isListing || ticker.hasPassed(FIRST_LIST_TIMEOUT, start));
            if (notReady.isEmpty() || isTimeUp) {
                return notReady;
            }
            notReady.keySet().forEach(this::printRolloutWait);
            // Each state of the hub is recorded, since Drover may report on any of them.
            if (changes.tryAcquire(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                changes.drainPermits();
            }
        }
    }

    /** Prints what a policy's rollout waits for, whenever that changes. */
    private void printRolloutWait(PolicyWaiter waiter) {
        waiter.rolloutUnderWay().ifPresent(rollout -> {
            if (!rollout.message().equals(printedWaits.put(waiter, rollout.message()))) {
                terminal().line(waiter.name() + ": " + rollout.describe(Instant.now()));
            }
        });
    }

    private void report(List<PolicyWaiter> waiters, Map<PolicyWaiter, String> notReady) {
        List<List<String>> problems = new ArrayList<>();
        for (PolicyWaiter waiter : waiters) {
            terminal().line(waiter.name() + (notReady.containsKey(waiter) ? " is not ready" : " is ready"));
            problems.addAll(OverviewTables.problemRows(waiter.name(), FleetOverview.problems(waiter.asJson())));
        }
        OverviewTables.printProblems(problems, terminal());
        if (!notReady.isEmpty()) {
            throw new DroverException(notReady.entrySet().stream()
                    .map(each -> each.getKey().name() + " is not ready after " + timeout.limit.toSeconds() + " s: "
                            + each.getValue())
                    .collect(Collectors.joining("; ")));
        }
        warn(waiters.stream().map(PolicyWaiter::forbiddenKinds), "a first object of such a kind");
        warn(waiters.stream().map(PolicyWaiter::uncheckedKinds), "the latest change of such an object");
    }

    private void warn(Stream<List<Kind>> forbidden, String ignored) {
        List<String> kinds = forbidden
                .flatMap(List::stream)
                .map(Kind::toString)
                .distinct()
                .sorted()
                .toList();
        if (!kinds.isEmpty()) {
            Terminal.ofErrors(command)
                    .line("this account may not list " + MessageText.firstFew(kinds) + ", so " + ignored
                            + " was not waited for");
        }
    }
}
