"""Everyday English requests, for a project that has imported none."""

REPLAY = """\
Why is the sky blue?
Name three animals that live in rivers.
How do I boil an egg?
What is the capital of Kenya?
Write one sentence about rain.
What is 12 times 4?
Give me a tip for sleeping better.
What does a nurse do?
Correct this sentence: She go to market yesterday.
What is the opposite of “heavy”?
Say hello to a new neighbour.
Which is larger, the sun or the moon?
Explain what a verb is.
What does the word “harvest” mean?
Suggest a name for a small shop.
How many days are there in a week?
Make this more polite: Give me the book.
Why should I wash my hands?
What colours make green?
Write a short thank-you note to a teacher.
Is a whale a fish?
Translate into French: Good morning, my friend.
Use “bridge” in a sentence.
What do plants need to grow?
I feel tired today. What can I do?
Shorten this: The bus, which was very old, arrived very late in the evening.
Who wrote Romeo and Juliet?
What is a computer for?
Is this review good or bad? The food was cold and the waiter was rude.
How can I save money?
What is the past tense of “bring”?
Describe a mountain in a few words.
Where does salt come from?
List the four seasons.
What should I take on a long walk?
Begin a story about a lost goat.
How does a bicycle stop?
Who are you?
What is half of 90?
Why do people learn other languages?
Give another word for “happy”.
How is bread made?
Which ocean lies west of Africa?
Turn this into a question: The shop is open.
What happens when water freezes?
Write two lines of a poem about the moon.
How do I keep mosquitoes away?
What is the difference between a lake and a river?
""".splitlines()

TEST = (
    ("Why do we have day and night?", "The Earth turns once a day, so each side faces the sun in turn."),
    ("How do I make tea?", "Boil some water, pour it over the tea leaves, and wait a few minutes."),
    ("What is the capital of Peru?", "The capital of Peru is Lima."),
    ("What does a carpenter do?", "A carpenter builds and repairs things made of wood, such as doors."),
    ("Correct this: They was late.", "The correct sentence is: They were late."),
    ("Name two fruits that are yellow.", "Bananas and lemons are both yellow."),
    ("What is 15 plus 27?", "15 plus 27 is 42."),
    (
        "Why do bees visit flowers?",
        "Bees visit flowers to collect nectar and pollen, which they use as food.",
    ),
    ("Invite a friend to dinner.", "Would you like to come to dinner on Friday? I would love to see you."),
    ("What does “fragile” mean?", "It describes something that is easily broken or damaged."),
    ("I cut my finger. What should I do?", "Wash the cut with clean water, press on it, and cover it."),
    ("Is the moon a star?", "No. The moon is a ball of rock that orbits the Earth and reflects sunlight."),
    ("How can I remember new words?", "Use them in sentences, and review them a little every day."),
    ("What is a desert?", "A desert is a dry region that gets very little rain."),
    ("Where do clouds come from?", "They form when water vapour rises, cools and turns into tiny droplets."),
    ("Why is exercise good for you?", "It strengthens your heart and muscles, and it can improve your mood."),
)
