"""Guests by the thousand, written straight into the lobby. The nth has the id `UUID(int=n)`."""


def guest_id(number):
    """In SQL, of a number that is given in SQL."""
    return f"lpad(to_hex({number}), 32, '0')::uuid"


async def add_guests(system, count):
    await system.sql(
        "lobby",
        f"""INSERT INTO players (id, name, name_key, avatar)
            SELECT {guest_id("n")}, 'Guest ' || digits, 'guest ' || digits, 1 + n % 100
            FROM generate_series(1, $1) n, to_char(n, 'FM00000000') digits""",
        count,
    )
