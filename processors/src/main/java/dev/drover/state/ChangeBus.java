package dev.drover.state;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Passes events from the watches to whichever endpoints consume them. Subscribers must not block. */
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
