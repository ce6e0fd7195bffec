package dev.drover.state;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Passes change events from the watches to the Camel consumers that subscribe, on the watch's own thread. */
public final class ChangeBus implements ChangeSource {
    private final List<Consumer<ChangeEvent>> subscribers = new CopyOnWriteArrayList<>();

    @Override
    public void subscribe(Consumer<ChangeEvent> subscriber) {
        subscribers.add(subscriber);
    }

    @Override
    public void unsubscribe(Consumer<ChangeEvent> subscriber) {
        subscribers.remove(subscriber);
    }

    public void publish(ChangeEvent event) {
        subscribers.forEach(subscriber -> subscriber.accept(event));
    }
}
