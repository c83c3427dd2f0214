//! The cards of the Dragonwood deck. Their ids are hashed into logs, and never change.

use std::fmt;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::ToSchema;

/// What a Dragonwood card is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = DragonwoodCardKind)]
#[non_exhaustive]
pub enum Kind {
    Creature,
    Enhancement,
    Event,
}

/// What is printed on a card.
pub(super) struct Face {
    pub id: &'static str,
    pub name: &'static str,
    pub copies: u8,
    pub kind: Kind,
    pub points: u8,
    /// To reach with a Strike, a Stomp and a Scream.
    pub values: [u8; 3],
    pub effect: &'static str,
}

// The id is a `tt` because utoipa does not read a `rename` that reaches it as a `literal`.
macro_rules! deck {
    ($($card:ident $id:tt $name:literal $copies:literal $kind:ident $points:literal
       [$($value:literal),*] $effect:literal;)*) => {
        /// A card of the Dragonwood deck: a creature, an enhancement or an event.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
        #[schema(as = DragonwoodLandscapeCard)]
        #[non_exhaustive]
        pub enum WoodCard { $(#[serde(rename = $id)] $card),* }

        impl WoodCard {
            /// One of each card, in table order.
            pub(super) const ALL: &[Self] = &[$(Self::$card),*];

            const FACES: &[Face] = &[$(Face {
                id: $id, name: $name, copies: $copies, kind: Kind::$kind, points: $points,
                values: [$($value),*], effect: $effect,
            }),*];
        }
    };
}

deck! {
    SpookySpiders   "spooky_spiders"    "Spooky Spiders"    4 Creature    1 [ 3,  3,  4] "";
    CrazyBats       "crazy_bats"        "Crazy Bats"        4 Creature    1 [ 4,  3,  3] "";
    FireAnts        "fire_ants"         "Fire Ants"         2 Creature    2 [ 7,  4,  6] "";
    GigglingGoblin  "giggling_goblin"   "Giggling Goblin"   2 Creature    2 [ 7,  5,  5] "";
    WaspsNest       "wasps_nest"        "Wasps' Nest"       2 Creature    2 [ 5,  6,  7] "";
    FierceJaguar    "fierce_jaguar"     "Fierce Jaguar"     2 Creature    3 [ 8,  6,  8] "";
    HungryBear      "hungry_bear"       "Hungry Bear"       2 Creature    3 [ 7,  6,  9] "";
    PackOfWolves    "pack_of_wolves"    "Pack of Wolves"    2 Creature    3 [ 6,  7,  9] "";
    WildBoar        "wild_boar"         "Wild Boar"         2 Creature    3 [ 8,  7,  7] "";
    GiganticPython  "gigantic_python"   "Gigantic Python"   1 Creature    4 [11,  8, 10] "";
    GrumpyTroll     "grumpy_troll"      "Grumpy Troll"      1 Creature    4 [ 9, 11,  9] "";
    SecretShadow    "secret_shadow"     "Secret Shadow"     1 Creature    4 [10,  8, 11] "";
    AngryOgre       "angry_ogre"        "Angry Ogre"        1 Creature    5 [12,  9, 14] "";
    GooeyGlob       "gooey_glob"        "Gooey Glob"        1 Creature    5 [14,  9, 10] "";
    BlueDragon      "blue_dragon"       "Blue Dragon"       1 Creature    6 [13, 10, 13] "The game ends when both dragons are captured.";
    OrangeDragon    "orange_dragon"     "Orange Dragon"     1 Creature    7 [15, 11, 12] "The game ends when both dragons are captured.";
    SilverSword     "silver_sword"      "Silver Sword"      1 Enhancement 0 [10,  6,  7] "Always: +2 to a Strike.";
    BucketOfSpinach "bucket_of_spinach" "Bucket of Spinach" 1 Enhancement 0 [ 7, 10,  8] "Always: +2 to a Stomp.";
    GhostDisguise   "ghost_disguise"    "Ghost Disguise"    1 Enhancement 0 [ 8,  7, 10] "Always: +2 to a Scream.";
    MagicalUnicorn  "magical_unicorn"   "Magical Unicorn"   1 Enhancement 0 [ 8,  6,  8] "Always: +1 to a Strike, Stomp or Scream.";
    CloakOfDarkness "cloak_of_darkness" "Cloak of Darkness" 1 Enhancement 0 [11,  9, 11] "Always: +2 to a Strike, Stomp or Scream.";
    LuckyMushroom   "lucky_mushroom"    "Lucky Mushroom"    1 Enhancement 0 [ 7,  5,  7] "Always: a miss rolls its lowest die again.";
    FriendlyBunny   "friendly_bunny"    "Friendly Bunny"    1 Enhancement 0 [ 4,  4,  4] "Once: one more die.";
    LightningBolt   "lightning_bolt"    "Lightning Bolt"    1 Enhancement 0 [ 7,  5,  7] "Once: +4.";
    CharmedPotion   "charmed_potion"    "Charmed Potion"    1 Enhancement 0 [ 5,  4,  5] "Once: counts as any Adventure card.";
    SunnyDay        "sunny_day"         "Sunny Day"         1 Event       0 [ 0,  0,  0] "Everyone draws two cards.";
    ThunderStorm    "thunder_storm"     "Thunder Storm"     1 Event       0 [ 0,  0,  0] "Everyone discards a card.";
    WindStorm       "wind_storm"        "Wind Storm"        1 Event       0 [ 0,  0,  0] "Everyone gives a card to the seat before theirs.";
    Quicksand       "quicksand"         "Quicksand"         1 Event       0 [ 0,  0,  0] "The enhancements in the Landscape leave the game.";
}

/// Only fills the unused end of a fixed-size list.
impl Default for WoodCard {
    fn default() -> Self {
        Self::SpookySpiders
    }
}

impl WoodCard {
    pub(super) const DRAGONS: [Self; 2] = [Self::BlueDragon, Self::OrangeDragon];

    /// All 42 cards in table order, copies side by side.
    pub(super) fn deck() -> impl Iterator<Item = Self> {
        Self::ALL.iter().flat_map(|&card| std::iter::repeat_n(card, card.face().copies.into()))
    }

    pub(super) const fn face(self) -> &'static Face {
        &Self::FACES[self as usize]
    }

    /// What the card is.
    pub const fn kind(self) -> Kind {
        self.face().kind
    }

    /// What the card scores once it is captured.
    pub const fn points(self) -> u8 {
        self.face().points
    }

    pub(super) const fn is_dragon(self) -> bool {
        matches!(self, Self::BlueDragon | Self::OrangeDragon)
    }
}

impl fmt::Display for WoodCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.face().name)
    }
}

/// An enhancement that is spent by using it.
#[derive(Clone, Copy, Debug, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = DragonwoodOnceOnly)]
pub enum OnceOnly {
    FriendlyBunny,
    LightningBolt,
    CharmedPotion,
}

impl From<OnceOnly> for WoodCard {
    fn from(card: OnceOnly) -> Self {
        match card {
            OnceOnly::FriendlyBunny => Self::FriendlyBunny,
            OnceOnly::LightningBolt => Self::LightningBolt,
            OnceOnly::CharmedPotion => Self::CharmedPotion,
        }
    }
}

/// A set of enhancements, which iterates in table order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Enhancements(u16);

impl Enhancements {
    pub(super) const NONE: Self = Self(0);
    const FIRST: usize = WoodCard::SilverSword as usize;

    const fn bit(enhancement: WoodCard) -> u16 {
        1 << (enhancement as usize - Self::FIRST)
    }

    pub(super) const fn has(self, enhancement: WoodCard) -> bool {
        self.0 & Self::bit(enhancement) != 0
    }

    pub(super) const fn with(self, enhancement: WoodCard) -> Self {
        Self(self.0 | Self::bit(enhancement))
    }

    pub(super) const fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    /// Whether there are none.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The enhancements, in table order.
    pub fn iter(self) -> impl Iterator<Item = WoodCard> {
        let enhancements = &WoodCard::ALL[Self::FIRST..=WoodCard::CharmedPotion as usize];
        enhancements.iter().copied().filter(move |&card| self.has(card))
    }

    /// Those that are spent by using them.
    pub(super) const fn once_only(self) -> Self {
        use WoodCard::{CharmedPotion, FriendlyBunny, LightningBolt};
        Self(self.0 & Self::NONE.with(FriendlyBunny).with(LightningBolt).with(CharmedPotion).0)
    }

    /// Every choice of the once-only enhancements in the set, but the empty one.
    pub(super) fn ways_to_spend(self) -> impl Iterator<Item = Self> {
        let held = self.once_only().0;
        let mut choice = 0u16;
        std::iter::from_fn(move || {
            choice = choice.wrapping_sub(held) & held;
            (choice != 0).then_some(Self(choice))
        })
    }
}

impl Serialize for Enhancements {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Enhancements {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<WoodCard>::deserialize(deserializer)?.into_iter().try_fold(Self::NONE, |set, card| {
            match card.kind() {
                Kind::Enhancement => Ok(set.with(card)),
                _ => Err(D::Error::custom(format_args!("{} is no enhancement", card.face().id))),
            }
        })
    }
}
